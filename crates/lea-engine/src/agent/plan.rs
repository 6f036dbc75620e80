//! From what an agent asks to what would be done, decided before anything is sent.

use super::batch::{Act, Order, Spot};
use super::naming::{NOT_FOUND, Named, Namer, exactly, same_caption};
use super::notes::Page;
use super::wording::{LOOK_AGAIN, described, quoted, refuse};
use crate::dialogs::Spotter;
use crate::elements::{Depth, Element};
use crate::replay::cue::Pin;
use crate::replay::halt::{Attempt, Halt};
use crate::replay::refusal;
use crate::replay::stage::Stage;
use crate::scene::{Part, Surface};
use crate::trees::LAG;
use lea_core::text::skeleton;
use lea_core::{Button, ElementRole, Point, Rect, Wording};
use lea_desktop::{Node, Role, Window};
use lea_vision::{disclosure, same_row};
use std::time::{Duration, Instant};

/// A target may still be on its way, or about to be enabled, after the step before.
const ARRIVING: Duration = Duration::from_secs(2);
const DISABLED: &str = "disabled";
const MOST_OPTIONS_TOLD: usize = 30;
/// A window that says more is no system prompt.
const LONGEST_PROMPT: usize = 25;

pub struct Plan {
    /// It may be simpler than what was asked: choosing a radio button is ticking it.
    pub act: Act,
    /// `None` for keys that go wherever the keyboard is.
    pub pin: Option<Pin>,
    /// The window that the input goes to.
    pub surface: Surface,
    /// The option or the menu item, where the tree can choose it.
    pub item: Option<Node>,
    /// Where a drag ends, on the screen.
    pub end: Option<Point>,
    /// What was asked for holds already.
    pub holds: bool,
    pub note: Option<String>,
}

pub struct Planner<'a> {
    pub window: &'a Window,
    pub page: &'a mut Page,
    /// The field that the step before left the keyboard in.
    pub last_field: Option<&'a Element>,
}

impl Plan {
    pub fn element(&self) -> Option<&Element> {
        self.pin.as_ref().map(|pin| &pin.element)
    }
}

impl Planner<'_> {
    pub fn plan(&mut self, stage: &mut Stage, order: &Order) -> Attempt<Plan> {
        let (mut obstacle, start) = (super::wording::hidden(), Instant::now());
        // A page that never rests is taken as its tree gives it.
        let is_early = |stage: &Stage, element: &Element| {
            element.node.is_some()
                && stage.sight.trees.lags(element.window, element.bounds)
                && !is_borne_out(stage, element)
                && start.elapsed() < LAG * 5 / 4
        };
        let plan = stage.poll(order.timeout.unwrap_or(ARRIVING).max(LAG * 3 / 2), |stage| {
            // A tree's names are exact, so the pixels are read only for what it lacks.
            let is_by_name = matches!(order.spot, None | Some(Spot::Label(_)));
            let quick = is_by_name.then(|| self.attempt(stage, order, Depth::Quick)).and_then(Result::ok);
            match quick.filter(|plan| plan.note.is_none()).map_or_else(|| self.attempt(stage, order, Depth::Whole), Ok)
            {
                Err(halt) if [NOT_FOUND, DISABLED].contains(&halt.error.code) => {
                    obstacle = halt;
                    None
                }
                Ok(plan) if plan.element().is_some_and(|element| is_early(stage, element)) => None,
                settled => Some(settled),
            }
        })?;
        plan.unwrap_or(Err(obstacle))
    }

    fn attempt(&mut self, stage: &Stage, order: &Order, depth: Depth) -> Attempt<Plan> {
        use ElementRole::*;
        let elements = stage.elements(depth);
        let window = stage.scene.get(self.window.id).map_or(self.window, |now| &now.member.window);
        let mut namer = Namer { window, scene: &stage.scene, elements: &elements, page: self.page };
        let roles: &[ElementRole] = match order.act {
            Act::Write { .. } | Act::Key(_) | Act::Focus => &[Field],
            Act::Tick(_) => &[Checkbox, Radio],
            Act::Select(_) => &[Dropdown],
            _ => &[],
        };
        let named = order.spot.as_ref().map(|spot| namer.resolve(spot, roles)).transpose()?;
        let (mut element, note) = named.map_or((None, None), |Named { element, note }| (Some(element), note));
        let (mut act, mut item, mut end) = (order.act.clone(), None, None);
        match (&order.act, &element) {
            (Act::Write { .. }, None) => element = self.last_field.cloned(),
            (Act::Select(option), Some(list)) if list.role == Dropdown => {
                item = choice(stage, list.node.as_ref(), option)?
            }
            (Act::Select(option), _) => {
                let chosen = among_group(&mut namer, element.as_ref(), option)?;
                (act, element) = (if chosen.role == Radio { Act::Tick(true) } else { act }, Some(chosen));
            }
            (Act::Menu(path), None) => {
                let title = namer.by_label(&path[0], &[Menu, Text, Button])?.element;
                item = leaf(stage, &title, &path[1..])?;
                (act, element) =
                    (if path.len() == 1 { Act::CLICK } else { Act::Menu(path[1..].to_vec()) }, Some(title));
            }
            (Act::Drag(to), _) => end = Some(namer.resolve(to, &[])?.element.at),
            (Act::Scroll(_), None) => element = Some(scrolling_spot(stage, &elements)?),
            _ => {}
        }
        let element = element.map(|element| stage.refreshed(&element));
        let front = || stage.scene.0.iter().rev().find(|surface| surface.member.part != Part::Popup);
        let surface = element.as_ref().map_or_else(front, |element| stage.scene.get(element.window));
        let surface =
            surface.ok_or_else(|| refuse("window_gone", "The window has closed.", "Call `list_windows`."))?.clone();
        check_reachable(stage, &surface, &elements)?;
        let (element, holds) = match element {
            Some(element) => suit(stage, &surface, &act, element).map(|(element, holds)| (Some(element), holds))?,
            None => (None, false),
        };
        let pin = element.map(|element| {
            let view = element.node.is_none().then(|| stage.sight.view(&surface));
            Pin::new(element, surface.clone(), view.as_deref())
        });
        Ok(Plan { act, pin, surface, item, end, holds, note })
    }
}

/// Whether the tree tells of each text that the pixels show on the element's row.
fn is_borne_out(stage: &Stage, element: &Element) -> bool {
    let Some(surface) = stage.scene.get(element.window) else { return false };
    let (view, tree) = (stage.sight.view(surface), stage.sight.trees.last(element.window));
    let level = tree.iter().flat_map(|tree| &tree.nodes).filter(|node| same_row(node.bounds, element.bounds));
    let told: String =
        level.flat_map(|node| [&node.name].into_iter().chain(&node.value)).map(|text| skeleton(text)).collect();
    let mut shown = view
        .lines
        .iter()
        .filter(|line| !line.is_drawing() && same_row(surface.placed(line.bounds), element.bounds))
        .peekable();
    shown.peek().is_some()
        && shown.flat_map(|line| &line.words).all(|word| word.text.len() < 2 || told.contains(&skeleton(&word.text)))
}

/// Refuses an action that does not suit its element, where it could press it. Says whether it is already done.
fn suit(stage: &Stage, surface: &Surface, act: &Act, mut element: Element) -> Attempt<(Element, bool)> {
    use ElementRole::*;
    let (states, what) = (element.states, described(&element));
    let unsuited = |why: &str, next: &str| Err(refuse("wrong_action", format!("The {what} {why}."), next));
    let is_document = |element: &Element| {
        let view = stage.sight.view(surface);
        view.control_at(surface.inside(element.at))
            .filter(|own| own.kind == lea_core::Kind::Field)
            .map(|own| surface.placed(own.bounds))
    };
    if matches!(act, Act::Write { .. } | Act::Key(_) | Act::Focus)
        && element.role == Text
        && element.node.is_none()
        && let Some(bounds) = is_document(&element)
    {
        element = Element::new(element.window, Field, "", bounds);
        element.states.multiline = !stage.sight.view(surface).is_one_line(bounds);
    }
    let holds = match act {
        Act::Focus if element.node.as_ref().is_some_and(|node| node.abilities.focus) => states.focused,
        Act::Write { .. } | Act::Key(_) | Act::Focus if element.role != Field => {
            return unsuited("is not a field", "Name a field; or `click` it, then use `type` or `key` with no target.");
        }
        Act::Write { .. } if states.read_only && !states.disabled => return unsuited("is read-only", LOOK_AGAIN),
        Act::Write { text, .. } if text.contains('\n') && !element.states.multiline => {
            return unsuited("has one line, where a line break would press Enter", "Use a `key` step for Enter.");
        }
        Act::Write { text, appends: true } => text.is_empty(),
        Act::Write { text, .. } => element.node.is_some() && element.value.as_ref() == Some(text),
        Act::Tick(_) if states.checked.is_none() => {
            return unsuited("is not a checkbox or a radio button", "Use `click`.");
        }
        Act::Tick(false) if element.role == Radio && states.checked == Some(true) => {
            return unsuited("cannot be unticked", "`check` another one of its group.");
        }
        Act::Tick(wanted) => states.checked == Some(*wanted),
        Act::Select(option) if element.role == Dropdown => {
            element.node.is_some() && element.value.iter().any(|now| same_caption(now, option))
        }
        Act::Select(_) => states.selected == Some(true),
        Act::Unfold(wanted) if matches!(element.role, Dropdown | Menu) => {
            stage.scene.parts(Part::Popup).next().is_some() == *wanted
        }
        Act::Unfold(wanted) => {
            let sign = sign_of(stage, surface, &element);
            element.at = sign.map_or(element.at, |(at, _)| at);
            let Some(open) = states.open.or(sign.map(|(_, open)| open)) else {
                return unsuited("does not show that it unfolds", "Use `click` or `double_click`, with an `expect`.");
            };
            open == *wanted
        }
        _ => false,
    };
    if states.disabled && !holds && !matches!(act, Act::Hover | Act::Scroll(_) | Act::Drag(_)) {
        return Err(refuse(DISABLED, format!("The {what} is disabled."), "See what the application still needs."));
    }
    Ok((element, holds))
}

/// The arrow before an item that unfolds, on the screen, and whether it says "open".
pub fn sign_of(stage: &Stage, surface: &Surface, element: &Element) -> Option<(Point, bool)> {
    let (view, own) = (stage.sight.view(surface), surface.within(element.bounds));
    let line = view
        .lines
        .iter()
        .filter(|line| line.bounds.overlaps(own) && !line.is_drawing())
        .min_by_key(|line| line.bounds.x)?;
    // The arrow may have been read as a character.
    let word = line.words.iter().find(|word| word.text.chars().filter(|sign| sign.is_alphanumeric()).count() > 1)?;
    let caption = Rect::from_edges(word.bounds.x, line.bounds.y, line.bounds.right(), line.bounds.bottom());
    disclosure(&surface.image, caption, view.text_height).map(|(at, open)| (surface.on_screen(at), open))
}

/// A tree takes requests even behind a dialog, and an agent must not answer the system's own prompts.
fn check_reachable(stage: &Stage, surface: &Surface, elements: &[Element]) -> Attempt<()> {
    let (sight, catalogue) = (&stage.sight, stage.setup.catalogue);
    let read =
        |surface: &Surface| Spotter { sight, catalogue, before: &stage.scene, familiar: &[], busy: &[] }.whole(surface);
    let blocks = |dialog: &&Surface| {
        let is_modal = sight.trees.of(stage.desktop, dialog).map(|tree| tree.is_modal);
        dialog.member.part == Part::Dialog
            && dialog.member.window.role == Role::Dialog
            && is_modal.unwrap_or_else(|| read(dialog).is_message_box())
    };
    if let Some(dialog) = stage.scene.0.iter().rev().take_while(|over| over.id() != surface.id()).find(blocks) {
        return Err(refuse(
            "dialog_open",
            format!("The dialog {} is in front.", quoted(dialog.title())),
            "Call `look`, and answer it first.",
        ));
    }
    let has_tree = sight.trees.of(stage.desktop, surface).is_some();
    let own: Vec<&Element> = elements.iter().filter(|element| element.window == surface.id()).collect();
    let names = |is_button: bool| {
        own.iter().filter(move |own| (own.role == ElementRole::Button) == is_button).map(|own| own.name.clone())
    };
    let text = [surface.title().to_owned()].into_iter().chain(names(false)).collect::<Vec<_>>().join(" ");
    let told = || catalogue.classify(&Wording { text, buttons: names(true).collect(), ..Wording::default() });
    if !has_tree && stage.is_unavailable(surface) {
        Err(refusal::screen_unavailable())
    } else if own.len() <= LONGEST_PROMPT && if has_tree { told() } else { read(surface).kind }.is_security() {
        Err(refuse("security_dialog", "This is a security prompt, which only a person may answer.", "Ask the person."))
    } else {
        Ok(())
    }
}

/// The one item of that name. `None` where the tree lists none, and the pixels must be tried.
fn item(stage: &Stage, owner: Option<&Node>, name: &str) -> Attempt<Option<Node>> {
    let mut items = owner.map(|owner| stage.desktop.items(&owner.id)).unwrap_or_default();
    items.retain(|item| item.role != ElementRole::Text);
    let fitting: Vec<&Node> = items.iter().filter(|item| same_caption(&item.name, name)).collect();
    let exact: Vec<&Node> = fitting.iter().copied().filter(|item| item.name == name).collect();
    match if exact.len() == 1 { &exact[..] } else { &fitting[..] } {
        _ if items.is_empty() => Ok(None),
        [item] if item.states.disabled => {
            Err(refuse(DISABLED, format!("{} is disabled.", quoted(name)), "See what the application still needs."))
        }
        [item] => Ok(Some((*item).clone())),
        [] => {
            let names: Vec<String> = items.iter().take(MOST_OPTIONS_TOLD).map(|item| quoted(&item.name)).collect();
            let more = if items.len() > names.len() { ", …" } else { "" };
            Err(refuse(
                NOT_FOUND,
                format!("There is no {} among {}{more}.", quoted(name), names.join(", ")),
                "Use one of those names.",
            ))
        }
        _ => {
            Err(refuse("ambiguous", format!("{} is there more than once.", quoted(name)), "Open the list, and `look`."))
        }
    }
}

fn choice(stage: &Stage, list: Option<&Node>, option: &str) -> Attempt<Option<Node>> {
    Ok(item(stage, list, option)?.filter(|option| option.abilities.select))
}

fn leaf(stage: &Stage, title: &Element, path: &[String]) -> Attempt<Option<Node>> {
    let mut node = title.node.clone().filter(|node| node.role == ElementRole::Menu && !path.is_empty());
    for name in path {
        node = item(stage, node.as_ref(), name)?;
    }
    Ok(node.filter(|leaf| leaf.abilities.press))
}

/// A radio button, row or tab, which `group` tells from others of its name.
fn among_group(namer: &mut Namer, group: Option<&Element>, option: &str) -> Attempt<Element> {
    use ElementRole::*;
    let mut found = exactly(namer.elements, option);
    let is_its_own = |own: &Element| {
        group.is_some_and(|group| group.bounds.encloses(own.bounds) || same_row(group.bounds, own.bounds))
    };
    if found.iter().any(is_its_own) {
        found.retain(is_its_own);
    }
    let element = if found.len() == 1 { found.remove(0) } else { namer.by_label(option, &[Radio, Row, Tab])?.element };
    match element.role {
        Radio | Row | Tab | Text | Menu => Ok(element),
        _ => Err(not_an_option(&element)),
    }
}

fn not_an_option(element: &Element) -> Halt {
    refuse(
        "wrong_action",
        format!("The {} is not an option.", described(element)),
        "Name a list as `target`, or use `click`.",
    )
}

/// The wheel would change the value of a list or a spinner, so the default spot is none of those.
fn scrolling_spot(stage: &Stage, elements: &[Element]) -> Attempt<Element> {
    let surface = stage.scene.0.last().ok_or_else(super::wording::hidden)?;
    let whole = surface.member.window.bounds;
    let takes_wheel = |at: Point| {
        let is_dial = |own: &&Element| {
            matches!(own.role, ElementRole::Dropdown | ElementRole::Slider | ElementRole::Field | ElementRole::Tab)
                && !own.states.multiline
        };
        elements.iter().filter(is_dial).any(|own| own.bounds.grown(4).contains(at))
    };
    let mut spots = (0..12).flat_map(|shift| [shift, -shift]).map(|shift| whole.centre() + Point::new(0, shift * 15));
    let at = spots.find(|at| whole.contains(*at) && !takes_wheel(*at)).unwrap_or(whole.origin() + Point::new(4, 4));
    Ok(Element::new(surface.id(), ElementRole::Text, "", Rect::new(at.x, at.y, 1, 1).grown(2)))
}

impl Act {
    /// With a target of its own, a menu is that target's context menu.
    pub fn opening_button(order: &Order) -> Button {
        if order.spot.is_some() { Button::Right } else { Button::Left }
    }
}
