//! What must hold at the gate: the right window, a screen that may take input, and consent for what is grave.

use super::{Approval, Command, Driver, Input, InputKind, StepError, StepResult, Timing, error, refusal};
use crate::perception::hazard::{Hazard, HazardContext, Reach};
use crate::perception::snapshot::{WindowCapture, WindowKind, forbidden};
use lea_core::hazards::{self, is_screen_locker, is_sign_in};
use lea_core::{Action, Code, Key, Point, Role, Target};
use lea_desktop::{Window, WindowId, WindowRole};
use lea_vision::is_black;

/// A system's sign-in screen says little. A page with more lines only speaks of one.
const SIGN_IN_LINES: usize = 25;

/// Its clicks and keys only go to a field, a toggle, an option or a row, whose text is data.
pub(crate) fn enters_a_value(action: &Action, target: Option<&Target>) -> bool {
    match action {
        Action::Set { .. } | Action::Type { .. } => target.is_some(),
        Action::Check { .. } | Action::Uncheck { .. } | Action::Select { .. } => true,
        Action::ChooseRow { .. } => target.is_some_and(|row| row.text.is_empty()),
        _ => false,
    }
}

pub(super) fn check_input(driver: &Driver, window: WindowId, input: Input, kind: InputKind) -> StepResult<()> {
    check_window(driver, window)?;
    let under = |at: Point| driver.desktop.window_at(at);
    match input {
        Input::Hover(_) => return Ok(()),
        Input::Key(_) | Input::Text(_) if !driver.has_keyboard(window) => return Err(error::lost_keyboard()),
        Input::Drag { to, .. } if !under(to)?.is_some_and(|own| driver.screen.windows().has(own)) => {
            return Err(error::covered());
        }
        Input::Click { at, .. } | Input::Drag { from: at, .. } | Input::Scroll { at, .. }
            if under(at)? != Some(window) =>
        {
            return Err(error::covered());
        }
        _ => {}
    }
    let capture = driver.snapshot().get(window).ok_or_else(error::covered)?;
    // A remembered screen has passed this before.
    if !driver.gate.was_sent() && driver.timing == Timing::SAFE && is_unavailable(driver, capture) {
        return Err(refusal::screen_unavailable());
    }
    // An answer to a dialog was judged on the dialog's own words.
    let command = driver.gate.command().filter(|_| !matches!(kind, InputKind::DialogAnswer { .. }));
    command.map_or(Ok(()), |command| check_approval(driver, command, capture, input))
}

/// Whether `window` still shows what it was named for, is still allowed, and is not behind a locked screen.
pub(super) fn check_window(driver: &Driver, window: WindowId) -> StepResult<()> {
    check_screen(driver)?;
    let WindowCapture { tracked, image, .. } = driver.snapshot().get(window).ok_or_else(error::covered)?;
    driver.desktop.check_access(&tracked.window)?;
    let windows = driver.screen.windows();
    let named = windows.current(tracked.number);
    if windows.has_strayed(tracked.number) {
        return Err(refusal::other_window(&driver.redactor.text(&named.title)));
    } else if is_black(image) {
        return Err(refusal::screen_unavailable());
    }
    Ok(driver.services.input_policy.allows(named)?)
}

/// A locker takes every key, whichever window has the focus.
pub(super) fn check_screen(driver: &Driver) -> StepResult<()> {
    driver.desktop.check_session()?;
    let windows = driver.screen.windows();
    if let Some(window) = windows.showing.iter().find(|window| windows.forbidden.contains(&window.id)) {
        return Err(forbidden(window).into());
    }
    let covers = |window: &Window| driver.desktop.screen().is_ok_and(|screen| window.bounds.encloses(screen));
    // A graphics driver's overlay covers the screen too, but lets clicks through. A locker may have its prompt in front.
    let takes_clicks = |window: &Window| {
        let in_front = || windows.showing.iter().skip_while(|other| other.id != window.id);
        let is_hit = |at| driver.desktop.window_at(at).map_or(true, |hit| in_front().any(|own| Some(own.id) == hit));
        let (centre, corner) = (window.bounds.centre(), window.bounds.origin());
        is_hit(centre) && is_hit(corner + Point::new(window.bounds.width / 8, window.bounds.height / 2))
    };
    let is_locker = |window: &Window| {
        let is_named = window.role != WindowRole::Main || covers(window) || windows.has(window.id);
        (is_named && is_screen_locker(&window.program, &window.title))
            || (window.role == WindowRole::Popup && !windows.has(window.id) && covers(window) && takes_clicks(window))
    };
    if windows.showing.iter().any(is_locker) { Err(refusal::screen_unavailable()) } else { Ok(()) }
}

/// What was not seen in a window that has closed, or on a screen that has gone black or signed out, is put down to that.
pub(super) fn explain(driver: &Driver, error: StepError) -> StepError {
    let is_unseen = error.is_lost() || matches!(error.code(), Code::EffectNotSeen | Code::WrongValue);
    let is_cut_off = is_unseen || matches!(error.code(), Code::WindowGone | Code::LostFocus | Code::Covered);
    if is_cut_off && let Some(window) = closed_window(driver) {
        return refusal::window_closed(error, &driver.redactor.text(&window.title), window.is_remote());
    }
    match is_unseen && driver.snapshot().parts(WindowKind::Named).any(|capture| is_unavailable(driver, capture)) {
        true => StepError { status: error.status, ..refusal::screen_unavailable() },
        false => error,
    }
}

/// The current command's named window, if it is no longer open.
fn closed_window<'d>(driver: &'d Driver) -> Option<&'d Window> {
    let own = driver.screen.windows().at_start().get(driver.gate.command()?.window.window.checked_sub(1)?)?;
    driver.desktop.windows().ok()?.iter().all(|open| open.id != own.id).then_some(own)
}

pub(crate) fn is_unavailable(driver: &Driver, capture: &WindowCapture) -> bool {
    let asks_to_sign_in = || {
        let lines = &driver.view(capture).lines;
        lines.len() <= SIGN_IN_LINES
            && is_sign_in(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "))
    };
    is_black(&capture.image) || asks_to_sign_in()
}

fn check_approval(driver: &Driver, command: &Command, capture: &WindowCapture, input: Input) -> StepResult<()> {
    let reach = match input {
        _ if command.approval == Approval::Granted || enters_a_value(&command.action, command.target().ok()) => None,
        Input::Click { at, .. } => Some(Reach::Point(capture.inside(at))),
        Input::Key(chord) => Some(Reach::Key(chord)),
        Input::Text(text) => Reach::of_text(text),
        Input::Hover(_) | Input::Drag { .. } | Input::Scroll { .. } | Input::Request(..) => None,
    };
    match reach.filter(|reach| reach.may_press()).map(|reach| hazard(driver, command, capture, reach)) {
        Some(hazard) if hazard.is_some() || command.approval == Approval::Required => {
            Err(refusal::needs_approval(hazard))
        }
        _ => Ok(()),
    }
}

fn hazard(driver: &Driver, command: &Command, capture: &WindowCapture, reach: Reach) -> Option<Hazard> {
    let (action, target) = (&command.action, command.target().ok());
    // Keys in a field edit its text, except Enter in a field of one line.
    let stays_in = |field: &Target| match reach {
        Reach::Point(_) => matches!(action, Action::Key { .. } | Action::Focus {}),
        Reach::Key(chord) => {
            let is_alone = matches!(action, Action::Key { keys } if keys.iter().all(|key| key.key != Key::Tab));
            is_alone && !chord.modifiers.alt && !chord.modifiers.ctrl && (field.multiline || chord.key != Key::Enter)
        }
    };
    if target.is_some_and(|field| field.role.takes_typing() && stays_in(field)) {
        return None;
    }
    // Keys go to an open menu.
    let popup = driver.snapshot().popup().filter(|_| matches!(reach, Reach::Key(_)));
    let is_click = matches!(
        action,
        Action::Click { .. }
            | Action::DoubleClick {}
            | Action::ChooseRow { .. }
            | Action::Expand {}
            | Action::Collapse {}
    );
    let known = target.filter(|target| is_click && matches!(target.role, Role::Button | Role::Text | Role::Row));
    let opens_a_menu = matches!(action, Action::Menu { .. } | Action::RightClick {}) && !capture.is_popup();
    let is_open = is_click && command.approval != Approval::IfNamedHazardous;
    let on = |capture: &WindowCapture| {
        let view = driver.view(capture);
        let context = HazardContext::whole(&view, capture);
        context.hazard(reach, known.map(|target| target.text.as_str())).or_else(|| match (reach, target) {
            (Reach::Point(point), Some(target)) if is_open => context.unnamed_hazard(point, target, command.commits),
            _ => None,
        })
    };
    // A menu's title may be a bare noun, as Format is.
    let is_title =
        |hazard: &Hazard| opens_a_menu && hazards::hazard(&hazard.caption, false, &Default::default()).is_none();
    popup.into_iter().chain([capture]).find_map(on).filter(|hazard| !is_title(hazard))
}
