//! A task in plain words.

use super::{Action, Condition, Effect, ParameterKind, RowLoop, Step, Target, Task};
use crate::text::{bare_label, one_line, same_name};
use crate::{Message, Role, msg};

/// Longer values are cut when shown.
const SHOWN_CHARACTERS: usize = 70;

pub(super) fn quoted(text: impl ToString) -> String {
    let text = one_line(&text.to_string());
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((cut, _)) => format!("« {}… »", &text[..cut]),
        None => format!("« {text} »"),
    }
}

impl Task {
    /// One line a step, those of the reset last, with the taught values and what is expected of each.
    pub fn in_words(&self) -> Vec<Message> {
        let line = |(number, step): (usize, &Step)| {
            let (taught, indent) = (self.taught_value(step), "  ".repeat(self.steps.depth(number - 1)));
            let taught = taught.as_deref();
            let words = match (
                self.step_in_words(step, taught),
                step.condition.in_words().filter(|_| !step.words_its_condition()),
            ) {
                (words, Some(condition)) => msg!("{words} ({condition})", "{words} ({condition})"),
                (words, None) => words,
            };
            let words = match step.shows.first().map(quoted) {
                Some(text) => msg!("{words}, where {text} shows", "{words}, là où {text} s'affiche"),
                None => words,
            };
            let words = msg!("{indent}{words}", "{indent}{words}");
            match step.effects.first().map(Effect::in_words) {
                _ if step.is_unchecked() => {
                    msg!("{number:2}. {words} (unchecked)", "{number:2}. {words} (non vérifié)")
                }
                Some(effect) => msg!("{number:2}. {words}; {effect}", "{number:2}. {words} ; {effect}"),
                None => msg!("{number:2}. {words}", "{number:2}. {words}"),
            }
        };
        (1..).zip(self.all_steps()).map(line).collect()
    }

    /// What `step` was taught with, on each line if it has several.
    pub fn taught_value(&self, step: &Step) -> Option<String> {
        let own = self.parameter(step.action.parameter()?)?;
        match own.kind {
            _ if own.is_per_line() && own.kind != ParameterKind::Tick => Some(own.lines.join(" | ")),
            _ if own.is_input() || matches!(step.action, Action::Read { .. }) => own.value.clone(),
            _ => None,
        }
    }

    /// What `step` does when its parameter has `value`. A secret is never shown.
    pub fn step_in_words(&self, step: &Step, value: Option<&str>) -> Message {
        let parameter = step.action.parameter().and_then(|name| self.parameter(name));
        let own_name = quoted(parameter.map_or("", |parameter| &parameter.name));
        let was_read =
            parameter.is_some_and(|own| own.kind == ParameterKind::Read) && !matches!(step.action, Action::Read { .. });
        let label =
            step.target.iter().map(|target| bare_label(&target.label)).find(|label| was_read && !label.is_empty());
        let name = label.map_or(own_name.clone(), quoted);
        let is_known = value.is_some();
        let ticked = value.map_or(matches!(step.action, Action::Check { .. }), |value| value == "yes");
        let value = match (parameter.map(|parameter| parameter.kind), quoted(value.unwrap_or_default())) {
            (Some(ParameterKind::Secret), _) => msg!("its secret", "son secret"),
            _ if was_read && !is_known => msg!("what was read as {own_name}", "ce qui a été lu pour {own_name}"),
            _ if let Some(formula) = parameter.and_then(|own| own.formula.as_deref()).filter(|_| !is_known) => {
                Message::untranslated(one_line(formula))
            }
            (_, value) => msg!("{value}", "{value}"),
        };
        let target = step.target.as_ref().map(Target::in_words).unwrap_or_default();
        let words = match &step.action {
            Action::Click { ctrl, shift } => {
                let held =
                    [(ctrl, " + Ctrl"), (shift, " + Shift")].map(|(held, key)| if *held { key } else { "" }).concat();
                msg!("Click {target}{held}", "Cliquer sur {target}{held}")
            }
            Action::DoubleClick {} => msg!("Double-click {target}", "Double-cliquer sur {target}"),
            Action::RightClick {} => msg!("Right-click {target}", "Faire un clic droit sur {target}"),
            Action::MiddleClick {} => msg!("Middle-click {target}", "Faire un clic du milieu sur {target}"),
            Action::Hover {} => msg!("Rest the pointer on {target}", "Poser le pointeur sur {target}"),
            Action::Focus {} => msg!("Go to {target}", "Aller dans {target}"),
            Action::Expand {} => msg!("Open {target}", "Déplier {target}"),
            Action::Collapse {} => msg!("Close {target}", "Replier {target}"),
            Action::Set { .. } => msg!("Set {name} to {value}", "Remplir {name} avec {value}"),
            Action::Type { .. } if step.target.is_none() => msg!("Type {value} as {name}", "Taper {value} pour {name}"),
            Action::Type { .. } => msg!("Add {value} to {name}", "Ajouter {value} à {name}"),
            Action::Check { .. } | Action::Uncheck { .. } if step.target.iter().any(|own| own.has_twins) => {
                match ticked {
                    true => msg!("Tick {target}", "Cocher {target}"),
                    false => msg!("Untick {target}", "Décocher {target}"),
                }
            }
            Action::Check { .. } | Action::Uncheck { .. } if ticked => msg!("Tick {name}", "Cocher {name}"),
            Action::Check { .. } | Action::Uncheck { .. } => msg!("Untick {name}", "Décocher {name}"),
            Action::Select { .. } => msg!("Choose {value} for {name}", "Choisir {value} pour {name}"),
            Action::ChooseRow { highlight, .. }
                if step.target.iter().any(|own| matches!(own.role, Role::Tab | Role::Item)) =>
            {
                match highlight {
                    Some(_) => msg!("Choose {value} for {name}", "Choisir {value} pour {name}"),
                    None => msg!("Open {value} as {name}", "Ouvrir {value} pour {name}"),
                }
            }
            Action::ChooseRow { .. } if let Some(button) = step.target.iter().find(|row| !row.text.is_empty()) => {
                let button = quoted(&button.text);
                msg!(
                    "Click {button} in the row whose {name} is {value}",
                    "Cliquer sur {button} dans la ligne où {name} vaut {value}"
                )
            }
            Action::ChooseRow { .. } if let Some(row) = step.target.iter().find(|row| !row.column.is_empty()) => {
                let column = quoted(&row.column);
                msg!(
                    "Open {column} in the row whose {name} is {value}",
                    "Ouvrir {column} dans la ligne où {name} vaut {value}"
                )
            }
            Action::ChooseRow { .. } if was_read && !is_known => {
                msg!("Choose the row of {own_name}", "Choisir la ligne de {own_name}")
            }
            Action::ChooseRow { double: false, .. } => {
                msg!("Choose the row whose {name} is {value}", "Choisir la ligne où {name} vaut {value}")
            }
            Action::ChooseRow { .. } => {
                msg!("Open the row whose {name} is {value}", "Ouvrir la ligne où {name} vaut {value}")
            }
            Action::Menu { items, context } => {
                let title = step.target.iter().map(|target| &target.text).filter(|text| !text.is_empty() && !context);
                let path = quoted(title.chain(items).cloned().collect::<Vec<_>>().join(" > "));
                msg!("Choose {path} in the menu", "Choisir {path} dans le menu")
            }
            Action::Key { keys } => {
                let keys = one_line(&keys.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
                match step.target {
                    Some(_) => msg!("Press {keys} in {target}", "Appuyer sur {keys} dans {target}"),
                    None => msg!("Press {keys}", "Appuyer sur {keys}"),
                }
            }
            Action::Scroll { up, .. } if *up > 0 => msg!("Scroll up", "Faire défiler vers le haut"),
            Action::Scroll { up, .. } if *up < 0 => msg!("Scroll down", "Faire défiler vers le bas"),
            Action::Scroll { .. } => msg!("Scroll sideways", "Faire défiler sur le côté"),
            Action::Drag { to, .. } => {
                let to = to.in_words();
                msg!("Drag {target} to {to}", "Faire glisser {target} vers {to}")
            }
            Action::Read { .. } if is_known => msg!("Read {name}: {value}", "Lire {name} : {value}"),
            Action::Read { .. } => msg!("Read {name}", "Lire {name}"),
            Action::Extract { next: None, .. } => msg!("Copy the table to {value}", "Copier le tableau dans {value}"),
            Action::Extract { .. } => {
                msg!("Copy the table's pages to {value}", "Copier les pages du tableau dans {value}")
            }
            Action::EachLine {} => {
                let names = self.line_parameters().map(|own| quoted(&own.name)).collect::<Vec<_>>().join(", ");
                return msg!(
                    "Repeat for each line, with its {names}:",
                    "Répéter pour chaque ligne, avec ses {names} :"
                );
            }
            Action::EachRow(rows) => {
                let which = rows.in_words();
                return msg!("Repeat for {which}:", "Répéter pour {which} :");
            }
            Action::If {} | Action::Stop {} | Action::Skip {} => return step.decision_in_words(),
            Action::Else {} => return msg!("Otherwise:", "Sinon :"),
            Action::End {} => return msg!("End", "Fin"),
            Action::Run { task, .. } => {
                let task = quoted(task);
                return msg!("Run the task {task}", "Lancer la tâche {task}");
            }
        };
        let window = self.windows.get(step.place.window.wrapping_sub(1)).filter(|_| self.windows.len() > 1);
        let title = step.place.dialog.as_ref().or(window.and_then(|window| window.taught_title.as_ref()));
        match title.filter(|title| title.letters() > 0).map(quoted) {
            Some(title) => msg!("{words}, in {title}", "{words}, dans {title}"),
            None => words,
        }
    }
}

impl RowLoop {
    pub fn in_words(&self) -> Message {
        let cell = |(header, value): (&String, &String)| {
            let (header, value) = (quoted(header), quoted(value));
            msg!("whose {header} is {value}", "où {header} vaut {value}")
        };
        msg!("each row", "chaque ligne de la liste")
            .then(&Message::join(&self.only.iter().map(cell).collect::<Vec<_>>(), ", "))
    }
}

impl Step {
    /// Its condition is all that it does, and so is a part of its own words.
    pub fn words_its_condition(&self) -> bool {
        matches!(self.action, Action::If {} | Action::Stop {} | Action::Skip {})
    }

    fn decision_in_words(&self) -> Message {
        let sought = self.condition.optional.then(|| match (&self.target, &self.place.dialog) {
            (Some(target), _) => target.in_words(),
            (None, title) => Message::untranslated(title.as_ref().map(quoted).unwrap_or_default()),
        });
        let shows = sought.map(|what| msg!("if {what} shows", "si {what} s'affiche"));
        let others = Condition { optional: false, ..self.condition.clone() }.in_words();
        let when = Message::join(&shows.into_iter().chain(others).collect::<Vec<_>>(), ", ");
        match self.action {
            Action::Stop {} => msg!("Stop", "S'arrêter").then(&when),
            Action::Skip {} => msg!("Skip the row", "Passer la ligne").then(&when),
            _ => msg!("Only {when}:", "Seulement {when} :"),
        }
    }
}

impl Target {
    /// What a person would call it. A field's text is its content, unless it has no label.
    pub fn caption(&self) -> &str {
        let is_labelled = self.role.is_value_box() || matches!(self.role, Role::Radio | Role::Row);
        let names = if is_labelled { [&self.label, &self.text] } else { [&self.text, &self.label] };
        names.into_iter().map(|name| bare_label(name)).find(|name| !name.is_empty()).unwrap_or_default()
    }

    pub fn in_words(&self) -> Message {
        let kind = match self.role {
            Role::Field | Role::DatePicker | Role::SplitField => msg!("the field", "le champ"),
            Role::Button => msg!("the button", "le bouton"),
            Role::Checkbox => msg!("the box", "la case"),
            Role::Radio => msg!("the option", "l'option"),
            Role::Dropdown | Role::Combobox => msg!("the list", "la liste"),
            Role::Row | Role::Cell => msg!("the column", "la colonne"),
            Role::Icon => msg!("the icon", "l'icône"),
            Role::Text | Role::Link | Role::Tab | Role::Item | Role::Menu => msg!("the text", "le texte"),
            Role::Area | Role::Slider | Role::Dialog => msg!("the spot", "l'endroit"),
        };
        let name = [&self.text, &self.label].into_iter().find(|name| !name.is_empty());
        let hinted = self.hints.companions().next().filter(|_| self.has_twins);
        let near =
            hinted.or(self.neighbours.first().map(|near| &near.text)).filter(|_| name.is_none() || self.has_twins);
        let with_others = |name: &String| {
            let mut others: Vec<&str> = self.appearances.iter().map(Target::caption).collect();
            others.retain(|other| !other.is_empty() && !same_name(other, self.caption()));
            others.dedup();
            let first = Message::untranslated(quoted(bare_label(name)));
            others.into_iter().map(quoted).fold(first, |all, other| msg!("{all} or {other}", "{all} ou {other}"))
        };
        match (name.map(with_others), near.map(|near| quoted(bare_label(near)))) {
            (Some(name), Some(near)) => msg!("{kind} {name} near {near}", "{kind} {name} près de {near}"),
            (Some(name), None) => msg!("{kind} {name}", "{kind} {name}"),
            (None, Some(near)) => msg!("{kind} near {near}", "{kind} près de {near}"),
            (None, None) => kind,
        }
    }
}

impl Effect {
    pub fn in_words(&self) -> Message {
        let text = match self {
            Effect::Appeared { text } | Effect::Vanished { text } => quoted(text),
            Effect::Opened { title } | Effect::Closed { title } | Effect::Retitled { title } => quoted(title),
            Effect::Emptied { label } | Effect::Filled { label } => quoted(bare_label(label)),
            Effect::MenuOpened {} | Effect::MenuClosed {} | Effect::Moved {} | Effect::MarkCleared { .. } => {
                String::new()
            }
        };
        match self {
            Effect::Appeared { .. } => msg!("{text} appears", "{text} apparaît"),
            Effect::Vanished { .. } => msg!("{text} vanishes", "{text} disparaît"),
            Effect::Emptied { .. } => msg!("{text} empties", "{text} se vide"),
            Effect::Filled { .. } => msg!("{text} fills in", "{text} se remplit"),
            Effect::Opened { .. } => msg!("the window {text} opens", "la fenêtre {text} s'ouvre"),
            Effect::Closed { .. } => msg!("the window {text} closes", "la fenêtre {text} se ferme"),
            Effect::Retitled { title } if title.letters() == 0 => msg!("the title changes", "le titre change"),
            Effect::Retitled { .. } => msg!("the title becomes {text}", "le titre devient {text}"),
            Effect::MenuOpened {} => msg!("a menu opens", "un menu s'ouvre"),
            Effect::MenuClosed {} => msg!("the menu closes", "le menu se ferme"),
            Effect::Moved {} => msg!("the content moves", "le contenu bouge"),
            Effect::MarkCleared { .. } => {
                msg!("the sign of unsaved changes goes", "le signe de modification disparaît")
            }
        }
    }
}
