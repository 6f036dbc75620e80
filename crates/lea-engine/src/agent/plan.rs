//! From what an agent asks to what would be done, decided before anything is sent.

use super::items::{among_group, arrow_of, choice, entry_of, leaf, list_beside};
use super::messages::{LOOK_AGAIN, described, refuse};
use super::preconditions::{check_reachable, suit};
use super::request::{Act, AgentStep, Selector};
use super::selector::{NOT_FOUND, Named, Resolver};
use super::session_state::WindowState;
use crate::perception::a11y::cache::LAG;
use crate::perception::elements::Depth;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use crate::replay::cue::Pin;
use crate::replay::halt::Attempt;
use crate::replay::stage::Stage;
use lea_core::text::match_key;
use lea_core::{Code, Element, Point, Rect, Role};
use lea_desktop::Window;
use lea_vision::same_row;
use std::time::{Duration, Instant};

/// A target may still be on its way, or about to be enabled, after the step before.
const ARRIVING: Duration = Duration::from_secs(2);
pub const DISABLED: Code = Code::Disabled;

pub struct Plan {
    /// It may be simpler than what was asked: choosing a radio button is ticking it.
    pub act: Act,
    /// `None` for keys that go wherever the keyboard is.
    pub pin: Option<Pin>,
    /// The window that the input goes to.
    pub capture: WindowCapture,
    /// The option or the menu item, where the tree can choose it.
    pub item: Option<Element>,
    /// Where a drag ends, on the screen.
    pub end: Option<Point>,
    /// What was asked for holds already.
    pub holds: bool,
    pub note: Option<String>,
}

pub struct Planner<'a> {
    pub window: &'a Window,
    pub page: &'a mut WindowState,
    /// The field that the step before left the keyboard in.
    pub last_field: Option<&'a Element>,
}

impl Plan {
    pub fn element(&self) -> Option<&Element> {
        self.pin.as_ref().map(|pin| &pin.element)
    }
}

impl Planner<'_> {
    pub fn plan(&mut self, stage: &mut Stage, order: &AgentStep) -> Attempt<Plan> {
        let (mut obstacle, start) = (super::messages::hidden(), Instant::now());
        // A page that never rests is taken as its tree gives it.
        let is_early = |stage: &Stage, element: &Element| {
            element.node.is_some()
                && stage.perception.trees.lags(element.window, element.bounds)
                && !is_borne_out(stage, element)
                && start.elapsed() < LAG * 5 / 4
        };
        let plan = stage.poll(order.timeout.unwrap_or(ARRIVING).max(LAG * 3 / 2), |stage| {
            // A tree's names are exact, so the pixels are read only for what it lacks.
            let is_by_name = matches!(order.selector, None | Some(Selector::Label(_)));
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

    fn attempt(&mut self, stage: &Stage, order: &AgentStep, depth: Depth) -> Attempt<Plan> {
        use Role::*;
        let elements = stage.elements(depth);
        let window = stage.snapshot.get(self.window.id).map_or(self.window, |now| &now.tracked.window);
        let mut resolver = Resolver { window, snapshot: &stage.snapshot, elements: &elements, page: self.page };
        let roles: &[Role] = match order.act {
            Act::Write { .. } | Act::Key(_) | Act::Focus => &[Field],
            Act::Tick(_) => &[Checkbox, Radio],
            Act::Select(_) => &[Dropdown],
            _ => &[],
        };
        let named = order.selector.as_ref().map(|selector| resolver.resolve(selector, roles)).transpose()?;
        let (mut element, note) = named.map_or((None, None), |Named { element, note }| (Some(element), note));
        let (mut act, mut item, mut end) = (order.act.clone(), None, None);
        if let (Act::Select(_), Some(label)) = (&order.act, &element) {
            element = list_beside(label, &elements).or(element);
        }
        match (&order.act, &element) {
            (Act::Write { .. } | Act::Key(_) | Act::Focus, Some(list)) if list.role == Dropdown => {
                element = Some(entry_of(list, &elements))
            }
            (Act::Write { .. }, None) => element = self.last_field.cloned(),
            (Act::Select(option), Some(list)) if list.role == Dropdown => item = choice(stage, Some(list), option)?,
            (Act::Select(option), _) => {
                let chosen = among_group(&mut resolver, element.as_ref(), option)?;
                (act, element) = (if chosen.role == Radio { Act::Tick(true) } else { act }, Some(chosen));
            }
            (Act::Menu(path), None) => {
                let title = resolver.by_label(&path[0], &[Menu, Text, Button])?.element;
                if !matches!(title.role, Menu | Text | Button) {
                    return Err(refuse(
                        Code::WrongAction,
                        format!("The {} is not a menu.", described(&title)),
                        LOOK_AGAIN,
                    ));
                }
                item = leaf(stage, &title, &path[1..])?;
                (act, element) =
                    (if path.len() == 1 { Act::CLICK } else { Act::Menu(path[1..].to_vec()) }, Some(title));
            }
            (Act::Drag(to), _) => end = Some(resolver.resolve(to, &[])?.element.at()),
            (Act::Scroll(_), None) => element = Some(scrolling_spot(stage, &elements)?),
            _ => {}
        }
        if let Some(list) =
            element.as_mut().filter(|list| list.role == Dropdown && matches!(act, Act::Select(_) | Act::Unfold(_)))
        {
            list.hotspot = Some(arrow_of(list, &elements));
        }
        let element = element.map(|element| stage.refreshed(&element));
        let front = || stage.snapshot.0.iter().rev().find(|capture| capture.tracked.part != WindowKind::Popup);
        let capture = element.as_ref().map_or_else(front, |element| stage.snapshot.get(element.window));
        let capture =
            capture.ok_or_else(|| refuse(Code::WindowGone, "The window has closed.", "Call `list_windows`."))?.clone();
        check_reachable(stage, &capture, &elements)?;
        let (element, holds) = match element {
            Some(element) => suit(stage, &capture, &act, element).map(|(element, holds)| (Some(element), holds))?,
            None => (None, false),
        };
        let pin = element.map(|element| {
            let view = element.node.is_none().then(|| stage.perception.view(&capture));
            let told = element.node.as_ref().and_then(|id| stage.desktop.node(id));
            Pin::new(element, told, capture.clone(), view.as_deref())
        });
        Ok(Plan { act, pin, capture, item, end, holds, note })
    }
}

/// Whether the tree tells of each text that the pixels show on the element's row.
fn is_borne_out(stage: &Stage, element: &Element) -> bool {
    let Some(capture) = stage.snapshot.get(element.window) else { return false };
    let (view, tree) = (stage.perception.view(capture), stage.perception.trees.last(element.window));
    let level = tree.iter().flat_map(|tree| &tree.nodes).filter(|node| same_row(node.bounds, element.bounds));
    let told: String =
        level.flat_map(|node| [&node.name].into_iter().chain(&node.value)).map(|text| match_key(text)).collect();
    let mut shown = view
        .lines
        .iter()
        .filter(|line| !line.is_drawing() && same_row(capture.placed(line.bounds), element.bounds))
        .peekable();
    shown.peek().is_some()
        && shown.flat_map(|line| &line.words).all(|word| word.text.len() < 2 || told.contains(&match_key(&word.text)))
}

/// The wheel would change the value of a list or a spinner, so the default spot is none of those.
fn scrolling_spot(stage: &Stage, elements: &[Element]) -> Attempt<Element> {
    let capture = stage.snapshot.0.last().ok_or_else(super::messages::hidden)?;
    let whole = capture.tracked.window.bounds;
    let takes_wheel = |at: Point| {
        let is_dial = |own: &&Element| {
            matches!(own.role, Role::Dropdown | Role::Slider | Role::Field | Role::Tab) && !own.states.multiline
        };
        elements.iter().filter(is_dial).any(|own| own.bounds.grown(4).contains(at))
    };
    let mut spots = (0..12).flat_map(|shift| [shift, -shift]).map(|shift| whole.centre() + Point::new(0, shift * 15));
    let at = spots.find(|at| whole.contains(*at) && !takes_wheel(*at)).unwrap_or(whole.origin() + Point::new(4, 4));
    Ok(crate::perception::elements::element_in(capture.id(), Role::Text, "", Rect::new(at.x, at.y, 1, 1).grown(2)))
}
