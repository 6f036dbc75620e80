//! What opens and closes in place: an item of a tree, a section, a list or a menu that is only to be looked at.

use super::{Control, Performed, button, skip};
use crate::demonstration::{DemoContext, Recognition};
use crate::driver::actionability::{PLAIN_CLICK, close_popup, find_target};
use crate::driver::{Command, Driver, Input, InputKind, Route, StepResult, error};
use crate::perception::elements::element_in;
use lea_core::{Action, Element, Point, Rect, Role, StepStatus, msg};
use lea_desktop::Request;
use lea_vision::disclosure;

pub(super) struct Expander;

impl Control for Expander {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        matches!(action, Action::Expand {} | Action::Collapse {})
    }

    /// A person's click on one is learnt as any other click, with what it brought up.
    fn recognise(&self, _: &DemoContext, _: usize) -> Option<Recognition> {
        None
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let (wanted, target) = (command.action == Action::Expand {}, command.target()?);
        let element = &match command.element() {
            Some(element) => element.clone(),
            None => {
                let own = find_target(driver, command)?;
                element_in(own.window(), target.role, target.caption(), own.capture.placed(own.found.bounds))
            }
        };
        if is_open(driver, element) == Some(wanted) {
            return Ok(skip(driver));
        }
        let popup = driver.snapshot().popup_at(element.bounds).filter(|_| has_popup(element)).map(|popup| popup.id());
        match (&element.node, popup, arrow(driver, element)) {
            (Some(node), ..) if command.route == Route::Tree => {
                driver.send(element.window, Input::Request(node, Request::Open(wanted))).map(drop)?
            }
            (_, Some(popup), _) => close_popup(driver, InputKind::Final, popup)?,
            (.., Some((at, _))) if command.element().is_none() => {
                driver.send(element.window, Input::click(at)).map(drop)?
            }
            _ => drop(button::press(driver, command, PLAIN_CLICK)?),
        }
        let what = target.in_words();
        let expected =
            if wanted { msg!("{what} opens", "{what} s'ouvre") } else { msg!("{what} closes", "{what} se ferme") };
        let holds = |driver: &Driver| {
            (is_open(driver, element) == Some(wanted)).then_some(Performed::Done(StepStatus::Verified))
        };
        driver.poll(command.timeout, holds)?.ok_or_else(|| error::unseen(&expected))
    }
}

/// `None` if nothing shows that it opens at all.
pub(crate) fn is_open(driver: &Driver, element: &Element) -> Option<bool> {
    let told = driver.refreshed(element).states.open;
    match has_popup(element) {
        true => Some(driver.snapshot().popup_at(element.bounds).is_some() || told == Some(true)),
        false => told.or_else(|| arrow(driver, element).map(|(_, is_open)| is_open)),
    }
}

/// The arrow before an item that opens, on the screen, and whether it says "open".
pub(crate) fn arrow(driver: &Driver, element: &Element) -> Option<(Point, bool)> {
    let capture = driver.snapshot().get(element.window).filter(|_| !has_popup(element))?;
    let (view, own) = (driver.view(capture), capture.within(element.bounds));
    let line = view
        .lines
        .iter()
        .filter(|line| line.bounds.overlaps(own) && !line.is_drawing())
        .min_by_key(|line| line.bounds.x)?;
    // The arrow may have been read as a character.
    let word = line.words.iter().find(|word| word.text.chars().filter(|sign| sign.is_alphanumeric()).count() > 1)?;
    let caption = Rect::from_edges(word.bounds.x, line.bounds.y, line.bounds.right(), line.bounds.bottom());
    disclosure(&capture.image, caption, view.text_height).map(|(at, is_open)| (capture.on_screen(at), is_open))
}

fn has_popup(element: &Element) -> bool {
    matches!(element.role, Role::Dropdown | Role::Menu)
}
