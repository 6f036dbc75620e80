//! Top-level windows: which there are, what each is, and where.

mod activate;
mod child;
mod handle;
mod programs;
mod role;

pub use activate::{activate, wait_input_idle};
pub use handle::{Handle, rect};
pub use programs::Programs;

use super::overlay::is_layer;
use super::session::metric;
use crate::{Window, WindowRole};
use lea_core::{Point, Rect};
use role::WindowTraits;
use windows::Win32::UI::WindowsAndMessaging::SM_CYCAPTION;

/// From back to front.
pub fn list(programs: &Programs) -> Vec<Window> {
    Handle::all().into_iter().rev().filter_map(|handle| describe(handle, programs)).collect()
}

pub fn in_front(programs: &Programs) -> Option<Window> {
    describe(Handle::foreground()?, programs)
}

/// `None` for what is no window to a person.
pub fn role(handle: Handle) -> Option<WindowRole> {
    WindowTraits::of(handle)?.role()
}

fn describe(handle: Handle, programs: &Programs) -> Option<Window> {
    let look = WindowTraits::of(handle)?;
    let (role, bounds) = (look.role()?, Some(content(handle)).filter(|bounds| !bounds.is_empty())?);
    Some(Window {
        id: handle.id(),
        title: look.title,
        program: programs.name(handle),
        client: handle.content_process().into(),
        role,
        owner: look.owner.map(Handle::id),
        bounds,
        visible: handle.shows(),
    })
}

/// A title bar is the system's, and the overlay Léa's.
pub fn is_in_content(handle: Handle, point: Point) -> bool {
    content(handle).contains(point) && !is_layer(handle)
}

/// Its client area with its menu bar and scroll bars, which Windows counts as frame. Empty once it has gone.
pub fn content(handle: Handle) -> Rect {
    let Some((whole, client, border)) = handle.boxes() else { return Rect::default() };
    if handle.is_minimised() {
        return handle.restored_box();
    } else if !handle.has_caption() {
        return handle.frame().unwrap_or(whole);
    }
    let below_title = || handle.has_menu().then(|| Rect { y: whole.y + border + metric(SM_CYCAPTION), ..client });
    inside_frame(handle.frame().unwrap_or(whole), whole.grown(-border), client, handle.menu_bar().or_else(below_title))
}

/// `frame` is what really shows: since Windows 10, a window's own box has invisible margins.
fn inside_frame(frame: Rect, within_border: Rect, client: Rect, menu_bar: Option<Rect>) -> Rect {
    let top = menu_bar.map_or(client.y, |bar| bar.y.min(client.y));
    let all = client.union(within_border);
    Rect::from_edges(all.x, top, all.right(), all.bottom()).intersection(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_content_has_the_menu_and_scroll_bars_but_no_title_on_any_monitor() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let content =
                Rect::new(random.i32(-4000..4000), random.i32(-2000..2000), random.i32(99..2000), random.i32(99..999));
            let (menu, scroll_bar, border, title) =
                (random.i32(0..2) * 20, random.i32(0..2) * 17, random.i32(3..12), 23);
            let inside = Rect::from_edges(content.x, content.y - title, content.right(), content.bottom());
            let client = Rect::from_edges(
                content.x,
                content.y + menu,
                content.right() - scroll_bar,
                content.bottom() - scroll_bar,
            );
            let bar = (menu > 0).then_some(Rect { height: menu, ..content });
            assert_eq!(inside_frame(inside.grown(random.i32(1..border)), inside, client, bar), content);
            // A program that draws its own title makes all of it its client area.
            assert_eq!(inside_frame(content, inside.grown(-border), content.grown(1), None).y, content.y);
        }
    }
}
