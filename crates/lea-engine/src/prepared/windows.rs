//! Which window a person, or a task, means.

use crate::perception::snapshot::{TrackedWindow, WindowCapture, WindowKind};
use lea_core::text::{fold_title, one_line};
use lea_core::{Advice, Code, Error, ParameterKind, Pattern, Remedy, Result, Role, Task, TaskWindow, WindowRef, msg};
use lea_desktop::{Desktop, Window, WindowRole};
use lea_vision::{Column, ScreenParser, locate};

#[derive(Clone, Debug)]
pub struct NamedWindow {
    pub window: Window,
    /// The part of its title by which it was named, unless that was its number.
    pub(crate) fragment: Option<String>,
}

/// The one window that has `name` as its number or in its title.
pub fn find_window(desktop: &dyn Desktop, name: &str) -> Result<NamedWindow> {
    let windows = application_windows(desktop)?;
    let number = name.strip_prefix("0x").map_or(name.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok());
    if let Some(window) = windows.iter().find(|window| Some(window.id.0) == number) {
        return Ok(NamedWindow { window: window.clone(), fragment: None });
    }
    let wanted = fold_title(name);
    // A terminal's title often repeats the command that is running in it, window name included.
    let is_match = |window: &&Window| {
        !wanted.is_empty() && fold_title(&window.title).contains(&wanted) && !window.title.contains("--window")
    };
    let window = only(windows.iter().filter(is_match).collect(), &windows, name)?;
    Ok(NamedWindow { window, fragment: Some(name.trim().to_owned()) })
}

/// The windows of `task`, in its order. `named` stand in for the first ones.
pub fn find_windows_of(desktop: &dyn Desktop, task: &Task, mut named: Vec<NamedWindow>) -> Result<Vec<NamedWindow>> {
    for wanted in task.windows.iter().skip(named.len()) {
        let taken: Vec<Window> = named.iter().map(|named| named.window.clone()).collect();
        named.push(NamedWindow { window: find_task_window(desktop, wanted, &taken)?, fragment: None });
    }
    Ok(named)
}

/// Those of `named` that are `task`'s windows, in its order, if it has them all.
pub fn windows_among(task: &Task, named: &[NamedWindow]) -> Option<Vec<NamedWindow>> {
    let mut chosen: Vec<NamedWindow> = Vec::new();
    for wanted in &task.windows {
        let is_free = |own: &&NamedWindow| chosen.iter().all(|other| other.window.id != own.window.id);
        let fits = |own: &&NamedWindow| {
            own.window.program.eq_ignore_ascii_case(&wanted.program) && wanted.title.matches(&own.window.title)
        };
        let first = named.iter().filter(is_free).find(fits)?.clone();
        chosen.push(first);
    }
    Some(chosen)
}

/// The open window that a task's description fits.
pub(crate) fn find_task_window(desktop: &dyn Desktop, wanted: &TaskWindow, taken: &[Window]) -> Result<Window> {
    let mut windows = application_windows(desktop)?;
    windows.retain(|window| taken.iter().all(|other| other.id != window.id));
    let fits =
        |window: &&Window| window.program.eq_ignore_ascii_case(&wanted.program) && wanted.title.matches(&window.title);
    let mut fitting: Vec<&Window> = windows.iter().filter(fits).collect();
    let as_taught = |window: &&Window| wanted.taught_title.as_ref().is_some_and(|title| title.matches(&window.title));
    if fitting.iter().any(as_taught) {
        fitting.retain(as_taught);
    }
    let title = wanted.title.to_string().replace("{*}", "…");
    only(fitting, &windows, &format!("{title} ({})", wanted.program))
}

/// An application that was rebuilt, or a page opened in another browser, has another program name. Such a window
/// stands for number `number` of `task` if it alone has the taught title, and shows the first control to act on
/// among its neighbours. A secret is never entrusted to it.
pub(crate) fn find_successor(desktop: &dyn Desktop, task: &Task, number: usize, taken: &[Window]) -> Option<Window> {
    let taught = task.windows[number - 1].taught_title.as_ref()?.to_string();
    let title = Pattern::try_from(title_parts(&taught)[0].to_owned()).ok().filter(|title| title.letters() >= 3)?;
    let mut windows = application_windows(desktop).ok()?;
    windows.retain(|window| !taken.contains(window) && title.matches(title_parts(&window.title)[0]));
    let [window] = &windows[..] else { return None };
    let first = task.steps.iter().find(|step| step.place.window == number)?;
    let target = first.target.as_ref().filter(|_| first.place == WindowRef::window(number))?;
    let image =
        WindowCapture::capture(desktop, TrackedWindow { window: window.clone(), number, part: WindowKind::Named })
            .ok()??
            .image;
    let mut parser = ScreenParser::default();
    let view = parser.look(&image);
    let is_there = match target.role {
        Role::Row => Column::find(&image, &view, target, None).header.is_some(),
        _ => locate(&mut parser, &image, target).is_ok(),
    };
    let neighbours = target.neighbours.iter().filter(|near| !view.find_text(&near.text).is_empty()).count();
    let has_secret = task.parameters.iter().any(|parameter| parameter.kind == ParameterKind::Secret);
    (is_there && neighbours * 2 > target.neighbours.len() && !has_secret).then(|| window.clone())
}

/// Titles run "document - program".
pub(crate) fn title_parts(title: &str) -> Vec<&str> {
    let dashes = [" - ", " — ", " – ", " | "].iter();
    dashes.fold(vec![title], |parts, dash| parts.iter().flat_map(|part| part.split(dash)).collect())
}

impl NamedWindow {
    pub(crate) fn of(window: Window) -> Self {
        Self { window, fragment: None }
    }

    /// How to know this window again, given every title that it showed while being watched.
    pub(crate) fn describe(&self, titles: &[&str], values: &[(String, String)]) -> TaskWindow {
        let first = self.window.title.as_str();
        let in_all = |part: &str| titles.iter().all(|title| fold_title(title).contains(&fold_title(part)));
        let title = match &self.fragment {
            Some(fragment) if in_all(fragment) => Pattern::containing(fragment),
            _ => {
                // The last part that never changed is the one to keep.
                let steady = title_parts(first)
                    .into_iter()
                    .rev()
                    .map(|part| part.trim_matches(|sign: char| !sign.is_alphabetic()))
                    .find(|part| !part.is_empty() && in_all(part));
                steady.map_or(Pattern::anything(), Pattern::containing)
            }
        };
        TaskWindow { program: self.window.program.clone(), title, taught_title: Some(Pattern::learn(first, values)) }
    }
}

fn application_windows(desktop: &dyn Desktop) -> Result<Vec<Window>> {
    let mut windows = desktop.windows()?;
    windows.retain(|window| matches!(window.role, WindowRole::Main | WindowRole::Dialog));
    Ok(windows)
}

fn only(matching: Vec<&Window>, all: &[Window], name: &str) -> Result<Window> {
    let name = one_line(name);
    let list = |windows: Vec<&Window>| -> String {
        windows
            .iter()
            .map(|window| format!("\n  {}  {} ({})", window.id.0, one_line(&window.title), one_line(&window.program)))
            .collect()
    };
    match matching[..] {
        [window] => Ok(window.clone()),
        [] => {
            let open = list(all.iter().collect());
            Err(Error::bad_input(
                Code::NoWindow,
                msg!("No open window matches « {name} ».", "Aucune fenêtre ouverte ne correspond à « {name} »."),
                if all.is_empty() {
                    msg!("Open the application first.", "Ouvrez d'abord l'application.").into()
                } else {
                    Advice::from(Remedy::OpenOrNameWindow { list: open })
                },
            ))
        }
        _ => {
            let list = list(matching);
            Err(Error::bad_input(
                Code::AmbiguousWindow,
                msg!("Several windows match « {name} ».", "Plusieurs fenêtres correspondent à « {name} »."),
                Remedy::NarrowWindow { list },
            ))
        }
    }
}
