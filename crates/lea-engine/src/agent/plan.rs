//! From what an agent asks to what would be done, decided before anything is sent.

use crate::driver::{Driver, StepResult};

use super::handle::ElementHandle;
use super::items::{among_group, arrow_of, choice, entry_of, leaf, list_beside};
use super::messages::{LOOK_AGAIN, described, refuse};
use super::preconditions::{check_reachable, suit};
use super::request::{AgentStep, Selector, Verb};
use super::selector::{Named, Resolver};
use super::session_state::WindowState;
use crate::perception::a11y::cache::LAG;
use crate::perception::elements::Depth;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::match_key;
use lea_core::{Action, Chord, Code, Element, Point, Rect, Role, Target};
use lea_desktop::Window;
use lea_vision::same_row;
use std::rc::Rc;
use std::time::Duration;

/// A target may still be on its way, or about to be enabled, after the step before.
const ARRIVING: Duration = Duration::from_secs(2);

pub struct Plan {
    /// It may be simpler than what was asked: choosing a radio button is ticking it.
    pub action: Action,
    /// Its text or its option.
    pub value: String,
    /// `None` for keys that go wherever the keyboard is.
    pub handle: Option<Rc<ElementHandle>>,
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
    pub fn key(&self) -> Option<Chord> {
        if let Action::Key { keys } = &self.action { keys.first().copied() } else { None }
    }

    pub fn element(&self) -> Option<&Element> {
        self.handle.as_ref().map(|handle| &handle.element)
    }
}

impl Planner<'_> {
    pub fn plan(&mut self, driver: &mut Driver, step: &AgentStep) -> StepResult<Plan> {
        let (mut obstacle, start) = (super::messages::hidden(), driver.desktop.now());
        // A page that never rests is taken as its tree gives it.
        let is_early = |driver: &Driver, element: &Element| {
            element.node.is_some()
                && driver.perception().trees.lags(element.window, element.bounds)
                && !is_borne_out(driver, element)
                && driver.desktop.since(start) < LAG * 5 / 4
        };
        let plan = driver.poll(step.timeout.unwrap_or(ARRIVING).max(LAG * 3 / 2), |driver| {
            // A tree's names are exact, so the pixels are read only for what it lacks.
            let is_by_name = matches!(step.selector, None | Some(Selector::Label(_)));
            let quick = is_by_name.then(|| self.attempt(driver, step, Depth::Quick)).and_then(Result::ok);
            match quick.filter(|plan| plan.note.is_none()).map_or_else(|| self.attempt(driver, step, Depth::Whole), Ok)
            {
                Err(error) if [Code::NotFound, Code::Disabled].contains(&error.error.code) => {
                    obstacle = error;
                    None
                }
                Ok(plan) if plan.element().is_some_and(|element| is_early(driver, element)) => None,
                settled => Some(settled),
            }
        })?;
        plan.unwrap_or(Err(obstacle))
    }

    fn attempt(&mut self, driver: &Driver, step: &AgentStep, depth: Depth) -> StepResult<Plan> {
        use Role::*;
        let elements = super::effect::elements(driver, depth);
        let window = driver.snapshot().get(self.window.id).map_or(self.window, |now| &now.tracked.window);
        let mut resolver = Resolver { window, snapshot: driver.snapshot(), elements: &elements, page: self.page };
        let (mut action, mut end) = (Action::CLICK, None);
        match &step.verb {
            Verb::Act(asked) => action = asked.clone(),
            Verb::Drag(to) => {
                let to = resolver.resolve(to, &[])?.element;
                end = Some(to.at());
                action = Action::Drag { to: Box::new(Target::new(Role::Area, to.bounds, to.at(), 1)), to_place: None };
            }
            Verb::Wait { .. } => {}
        }
        let roles: &[Role] = match action {
            Action::Set { .. } | Action::Type { .. } | Action::Key { .. } | Action::Focus {} => &[Field],
            Action::Check { .. } | Action::Uncheck { .. } => &[Checkbox, Radio],
            Action::Select { .. } => &[Dropdown],
            _ => &[],
        };
        let named = step.selector.as_ref().map(|selector| resolver.resolve(selector, roles)).transpose()?;
        let (mut element, note) = named.map_or((None, None), |Named { element, note }| (Some(element), note));
        let (option, mut item) = (&step.value, None);
        if let (Action::Select { .. }, Some(label)) = (&action, &element) {
            element = list_beside(label, &elements).or(element);
        }
        match (action.clone(), &element) {
            (Action::Set { .. } | Action::Type { .. } | Action::Key { .. } | Action::Focus {}, Some(list))
                if list.role == Dropdown =>
            {
                element = Some(entry_of(list, &elements))
            }
            (Action::Set { .. } | Action::Type { .. }, None) => element = self.last_field.cloned(),
            (Action::Select { .. }, Some(list)) if list.role == Dropdown => item = choice(driver, Some(list), option)?,
            (Action::Select { .. }, _) => {
                let chosen = among_group(&mut resolver, element.as_ref(), option)?;
                action = if chosen.role == Radio {
                    Action::Check { parameter: super::request::VALUE.into() }
                } else {
                    action
                };
                element = Some(chosen);
            }
            (Action::Menu { items: path, .. }, None) => {
                let title = resolver.by_label(&path[0], &[Menu, Text, Button])?.element;
                if !matches!(title.role, Menu | Text | Button) {
                    return Err(refuse(
                        Code::WrongAction,
                        format!("The {} is not a menu.", described(&title)),
                        LOOK_AGAIN,
                    ));
                }
                item = leaf(driver, &title, &path[1..])?;
                action = if path.len() == 1 {
                    Action::CLICK
                } else {
                    Action::Menu { items: path[1..].to_vec(), context: false }
                };
                element = Some(title);
            }

            (Action::Scroll { .. }, None) => element = Some(scrolling_spot(driver, &elements)?),
            _ => {}
        }
        if let Some(list) = element.as_mut().filter(|list| {
            list.role == Dropdown && matches!(action, Action::Select { .. } | Action::Expand {} | Action::Collapse {})
        }) {
            list.hotspot = Some(arrow_of(list, &elements));
        }
        let element = element.map(|element| driver.refreshed(&element));
        let front = || driver.snapshot().0.iter().rev().find(|capture| capture.tracked.part != WindowKind::Popup);
        let capture = element.as_ref().map_or_else(front, |element| driver.snapshot().get(element.window));
        let capture =
            capture.ok_or_else(|| refuse(Code::WindowGone, "The window has closed.", "Call `list_windows`."))?.clone();
        check_reachable(driver, &capture, &elements)?;
        let (element, holds) = match element {
            Some(element) => suit(driver, &capture, (&action, &step.value), element)
                .map(|(element, holds)| (Some(element), holds))?,
            None => (None, false),
        };
        let handle = element.map(|element| {
            let view = element.node.is_none().then(|| driver.perception().view(&capture));
            let told = element.node.as_ref().and_then(|id| driver.desktop.node(id));
            Rc::new(ElementHandle::new(element, told, capture.clone(), view.as_deref()))
        });
        Ok(Plan { action, value: step.value.clone(), handle, capture, item, end, holds, note })
    }
}

/// Whether the tree tells of each text that the pixels show on the element's row.
fn is_borne_out(driver: &Driver, element: &Element) -> bool {
    let Some(capture) = driver.snapshot().get(element.window) else { return false };
    let (view, tree) = (driver.perception().view(capture), driver.perception().trees.last(element.window));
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
fn scrolling_spot(driver: &Driver, elements: &[Element]) -> StepResult<Element> {
    let capture = driver.snapshot().0.last().ok_or_else(super::messages::hidden)?;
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
