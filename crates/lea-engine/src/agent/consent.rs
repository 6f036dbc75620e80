//! What an agent needs before a step that pays, sends or destroys.

use super::batch::Act;
use super::notes::{Notes, Page, hash};
use super::plan::Plan;
use super::wording::{cut, quoted, refuse};
use crate::changes::tells_time;
use crate::elements::Element;
use crate::hazard::{Hazard, Reach};
use crate::replay::Setup;
use crate::replay::halt::Halt;
use lea_core::audit::{Entry, Event};
use lea_core::hazards::Setting;
use lea_core::text::{fold, skeleton};
use lea_core::{Button, ElementRole, Error, Key, Language, Message, msg};
use lea_desktop::Question;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant, SystemTime};

const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);
const PERSON_PATIENCE: Duration = Duration::from_secs(120);
const MOST_TOKENS: usize = 16;
const MOST_VALUES_TOLD: usize = 30;
/// A longer text with no frame is a sentence or somebody's data.
const LONGEST_LINK: usize = 6;

#[derive(Clone, Copy)]
pub struct Rules {
    /// False under `LEA_CONFIRM=off`.
    pub confirms: bool,
    pub desktop_yes: bool,
    /// That of the questions to the person.
    pub language: Language,
}

impl Default for Rules {
    fn default() -> Self {
        Self { confirms: true, desktop_yes: false, language: Language::English }
    }
}

/// Something that needs consent, and the agent's claim to it.
pub struct Guarded<'a> {
    /// The exact action and the values that go with it.
    pub words: Message,
    pub third_party: bool,
    /// Any change to what `words` tell of changes this.
    pub state: String,
    pub confirm: bool,
    pub accord: Option<&'a str>,
}

/// Why a guarded action may not go ahead.
pub struct Withheld {
    pub error: Error,
    /// The token that would let it, and what the person must first be asked.
    pub offer: Option<(String, Message)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Accord {
    pub token: String,
    state: u64,
    issued: SystemTime,
}

pub struct Consent<'a> {
    pub(super) setup: &'a Setup<'a>,
    pub(super) rules: Rules,
    pub(super) notes: &'a mut Notes,
}

impl Consent<'_> {
    /// A token is used up by being shown, whether it fits or not.
    pub fn obtain(&mut self, guarded: &Guarded) -> Result<(), Box<Withheld>> {
        let (Guarded { words, third_party, confirm, accord, .. }, rules) = (guarded, self.rules);
        let withheld = |halt: Halt, offer| Err(Box::new(Withheld { error: halt.error, offer }));
        let asks_person = *third_party && rules.desktop_yes;
        let needs_token = *third_party && rules.confirms && !asks_person;
        self.notes.accords.retain(|known| known.issued.elapsed().is_ok_and(|age| age < TOKEN_LIFE));
        let shown =
            self.notes.accords.iter().position(|known| Some(known.token.as_str()) == *accord).filter(|_| needs_token);
        let fits = shown.is_some_and(|index| self.notes.accords.remove(index).state == hash(&guarded.state));
        if needs_token && !(fits && *confirm) {
            let void = if accord.is_some() && !fits {
                "The accord is void: it was used, is too old, or something has changed. "
            } else {
                ""
            };
            let token = self.issue(&guarded.state);
            let next = format!(
                "Show this to your user. Only after they say yes, send the step again with `confirm: true` and `accord: \"{token}\"`."
            );
            let cause = format!("{void}This reaches a third party, and was not done. {words}");
            return withheld(refuse("needs_accord", cause, &next), Some((token, words.clone())));
        } else if rules.confirms && !confirm {
            let next = "If that is what your user wants, send the step again with `confirm: true`.";
            return withheld(
                refuse("needs_confirm", format!("This is guarded, and was not done. {words}"), next),
                None,
            );
        } else if asks_person && let Err(halt) = self.ask_person(words) {
            return withheld(halt, None);
        }
        let text = match (asks_person, rules.confirms) {
            (true, _) => {
                msg!("A person said yes on the desktop. {words}", "Une personne a dit oui sur le bureau. {words}")
            }
            (_, true) => msg!("An agent confirmed. {words}", "Un agent a confirmé. {words}"),
            _ => msg!("Confirmation is turned off. {words}", "La confirmation est désactivée. {words}"),
        };
        self.setup
            .warden
            .log(&Entry::new(Event::Approval, text), None, false)
            .or_else(|error| withheld(error.into(), None))
    }

    fn issue(&mut self, state: &str) -> String {
        let token = format!("{:016x}", RandomState::new().hash_one(SystemTime::now()));
        let accords = &mut self.notes.accords;
        // One yes must not leave a second token for the same thing.
        accords.retain(|known| known.state != hash(state));
        accords.drain(..accords.len().saturating_sub(MOST_TOKENS));
        accords.push(Accord { token: token.clone(), state: hash(state), issued: SystemTime::now() });
        token
    }

    /// The lock keeps any other Léa from clicking the answer.
    fn ask_person(&self, words: &Message) -> Result<(), Halt> {
        let (Setup { desktop, brake, .. }, language, start) = (self.setup, self.rules.language, Instant::now());
        let _lock = desktop.lock_input()?;
        let (title, yes, no) = (
            msg!("Léa: an AI agent asks for your consent", "Léa : un agent IA demande votre accord"),
            msg!("Yes, do it", "Oui, le faire"),
            msg!("No", "Non"),
        );
        let [title, text, yes, no] = [&title, words, &yes, &no].map(|message| message.text(language));
        let is_yes = desktop.ask_person(&Question { title, text, yes, no }, &|| {
            start.elapsed() < PERSON_PATIENCE && brake.check().is_ok()
        })?;
        brake.check()?;
        if is_yes { Ok(()) } else { Err(declined().into()) }
    }
}

pub fn declined() -> Error {
    refuse("declined", "The person did not say yes, and it was not done.", "Do not try again unless they ask you to.")
        .error
}

/// What the step could press, going by the elements' names. The door reads the pixels too, unless the tree is sure.
pub(super) fn hazard(plan: &Plan, elements: &[Element]) -> Option<Hazard> {
    use ElementRole::*;
    let own: Vec<&Element> = elements.iter().filter(|element| element.window == plan.surface.id()).collect();
    let names = |roles: &[ElementRole]| {
        own.iter().filter(|own| roles.contains(&own.role)).map(|own| own.name.clone()).collect()
    };
    let setting =
        Setting { title: plan.surface.title().to_owned(), prose: names(&[Text]), labels: names(&[Field, Dropdown]) };
    let of = |element: &Element| match element.role {
        Button | Icon => Hazard::of(&element.name, true, &setting),
        Link | Menu => Hazard::of(&element.name, false, &setting),
        Text if element.name.split(' ').count() <= LONGEST_LINK => Hazard::of(&element.name, false, &setting),
        // In pixels, a button may pass for a field or a list that has no label.
        Field | Dropdown if element.node.is_none() && element.name.is_empty() && !element.states.multiline => element
            .value
            .as_ref()
            .filter(|text| text.split(' ').count() <= LONGEST_LINK)
            .and_then(|text| Hazard::of(text, false, &setting)),
        _ => None,
    };
    let pressed_by = |reach: Option<Reach>| {
        let Some(Reach::Key(chord)) = reach.filter(|reach| reach.may_press() && !stays_put(plan, &own, *reach)) else {
            return None;
        };
        let focused = own
            .iter()
            .find(|own| own.states.focused && matches!(own.role, Button | Link) && chord.modifiers.is_empty());
        let is_meant = |button: &&&Element| match chord.key {
            Key::Character(letter) => fold(&button.name).contains(letter),
            _ => chord.key != Key::Delete && focused.is_none_or(|focused| focused == *button),
        };
        own.iter()
            .filter(|own| matches!(own.role, Button | Link))
            .filter(is_meant)
            .filter_map(|button| of(button))
            .max_by_key(|hazard| hazard.third_party)
    };
    match &plan.act {
        Act::Hover | Act::Scroll(_) | Act::Wait { .. } | Act::Click { button: lea_core::Button::Right, .. } => None,
        Act::Menu(items) => {
            items.iter().filter_map(|item| Hazard::of(item, false, &setting)).max_by_key(|hazard| hazard.third_party)
        }
        Act::Key(chord) => pressed_by(Some(Reach::Key(*chord))),
        Act::Write { text, .. } if plan.pin.is_none() => pressed_by(
            Reach::of_text(text)
                .map(|space| if text.contains('\n') { Reach::Key(lea_core::Chord::plain(Key::Enter)) } else { space }),
        ),
        _ => plan.element().and_then(of),
    }
}

/// Keys in a field edit its text, except Enter in a field of one line.
fn stays_put(plan: &Plan, elements: &[&Element], reach: Reach) -> bool {
    let focused = || elements.iter().copied().find(|own| own.states.focused);
    let (Some(field), Reach::Key(chord)) =
        (plan.element().or_else(focused).filter(|own| own.role == ElementRole::Field), reach)
    else {
        return false;
    };
    !chord.modifiers.alt && !chord.modifiers.ctrl && (field.states.multiline || chord.key != Key::Enter)
}

/// Whether the tree says what the input would press.
pub(super) fn is_judged(plan: &Plan, elements: &[Element]) -> bool {
    let is_told = |element: &Element| element.node.is_some() && !element.name.is_empty();
    match plan.act {
        Act::Click { button: Button::Left, .. } => plan.element().is_some_and(is_told),
        Act::Key(chord) if chord.key == Key::Delete => false,
        Act::Key(_) | Act::Write { .. } => {
            elements.iter().any(|own| own.states.focused && own.window == plan.surface.id())
        }
        _ => false,
    }
}

/// The action and the form's values in words, and a text that differs if any of them does.
pub(super) fn describe(plan: &Plan, hazard: &Hazard, elements: &[Element], page: &Page) -> (Message, String) {
    let (caption, act, title) = (quoted(&hazard.caption), &hazard.act, quoted(plan.surface.title()));
    let value = |element: &Element| {
        let name = quoted(&element.name);
        match (&element.value, element.states) {
            (_, states) if states.masked => Some(msg!("{name} is masked", "{name} est masqué")),
            (Some(value), _) => Some(cut(value, 200))
                .filter(|value| !value.is_empty())
                .map(|value| msg!("{name} = « {value} »", "{name} = « {value} »")),
            (_, states) if states.checked == Some(true) => Some(msg!("{name} is ticked", "{name} est coché")),
            (_, states) if states.selected == Some(true) && element.role != ElementRole::Tab => {
                Some(msg!("{name} is selected", "{name} est sélectionné"))
            }
            _ => (element.role == ElementRole::Text
                && element.name.contains(|sign: char| sign.is_ascii_digit())
                && !tells_time(&element.name))
            .then(|| msg!("{name}", "{name}")),
        }
    };
    let mut values: Vec<Message> = elements.iter().filter_map(value).collect();
    if values.len() > MOST_VALUES_TOLD {
        let more = values.split_off(MOST_VALUES_TOLD).len();
        values.push(msg!("and {more} more", "et {more} autres"));
    }
    let values = if values.is_empty() { msg!("no value", "aucune valeur") } else { Message::join(&values, "; ") };
    let words = match plan.act {
        Act::Key(chord) => msg!(
            "In {title}, the key {chord} could press {caption}, which {act}. The window shows: {values}.",
            "Dans {title}, la touche {chord} pourrait actionner {caption}, qui {act}. La fenêtre affiche : {values}."
        ),
        _ => msg!(
            "In {title}, press {caption}, which {act}. The window shows: {values}.",
            "Dans {title}, actionner {caption}, qui {act}. La fenêtre affiche : {values}."
        ),
    };
    // Two readings of the same pixels may differ in their spaces, and a caret may come and go.
    let steady = |element: &Element, text: &str| {
        match element.node {
            // A browser's tab tells its memory use.
            Some(_) if element.role == ElementRole::Tab => String::new(),
            Some(_) => text.to_owned(),
            None => skeleton(text.trim_matches(['|', ' '])),
        }
    };
    let counts = |element: &&Element| {
        !matches!(element.role, ElementRole::Icon | ElementRole::Button | ElementRole::Menu)
            && (element.value.is_some() || !tells_time(&element.name) || element.role == ElementRole::Row)
    };
    let form: Vec<_> = elements
        .iter()
        .filter(counts)
        .map(|own| {
            (
                steady(own, &own.name),
                own.value.as_ref().map(|value| steady(own, value)),
                own.states.checked,
                own.states.selected,
            )
        })
        .collect();
    let which = plan.element().map(|own| {
        (
            skeleton(&own.name),
            elements.iter().filter(|twin| twin.name == own.name).position(|twin| twin.bounds.overlaps(own.bounds)),
        )
    });
    (words, format!("{:?}", (plan.surface.id(), plan.surface.title(), &plan.act, which, form, &page.written)))
}
