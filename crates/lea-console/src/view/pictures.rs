//! Pictures of steps and of screens. Each is held in the page itself.

use super::{Icon, icon};
use lea_core::{Action, Anchor, ParameterKind, Png, Rect, Role, Step, Target, Task};
use maud::{Markup, html};

/// What a scene shows around its target, in text heights.
const SCENE: (f64, f64) = (25.0, 11.5);

/// A screen, with a frame around what was `found` on it.
pub fn screen(png: &[u8], found: Option<Rect>, label: &str) -> Markup {
    let Some((width, height)) = size(png) else { return html! {} };
    html! {
        svg.screen width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(label) {
            image href=(data_address(png)) width=(width) height=(height) {}
            @if let Some(found) = found.map(|found| found.grown(3)) {
                rect.found x=(found.x) y=(found.y) width=(found.width) height=(found.height) rx="4" {}
            }
        }
    }
}

pub fn step(task: &Task, step: &Step) -> Markup {
    html! {
        div.scene aria-hidden="true" {
            @match (&step.action, &step.target) {
                (Action::Key { keys }, _) => { p { @for key in keys.iter().take(4) { kbd { (key.to_string()) } } } }
                (_, Some(target)) => { (scene(target, &typed(task, step))) }
                (Action::Run { .. }, None) => { (icon(Icon::Tasks)) }
                (Action::Menu { .. } | Action::Scroll { .. }, None) => { (icon(Icon::Window)) }
                (_, None) => { (icon(Icon::Keyboard)) }
            }
        }
    }
}

/// A task keeps no screenshot: only the target's own picture, and the texts around it, which are put back in place.
/// A field has no picture either, since it holds data, so it is drawn.
fn scene(target: &Target, value: &str) -> Markup {
    let unit = f64::from(target.text_height);
    let [width, height] = [target.bounds.width, target.bounds.height].map(|side| f64::from(side) / unit);
    // From here on, the origin is the middle of the target's left side.
    let label = target.neighbours.iter().filter(|near| near.down.abs() < 0.8 && (-14.0..0.0).contains(&near.right));
    let left = label.map(|near| near.right).fold(0.0, f64::min);
    let width = if target.role.takes_typing() { width.min((SCENE.0 - 3.0 + left).max(10.0)) } else { width };
    let zoom = ((width - left + 3.0) / SCENE.0).max((height + 3.0) / SCENE.1).clamp(1.0, 1.5);
    let (across, down) = (SCENE.0 * zoom, SCENE.1 * zoom);
    let start = ((left + width - across) / 2.0).min(left - 1.5);
    let is_in_sight = |near: &&Anchor| {
        let is_over = near.down.abs() < height / 2.0 && (-0.5..width - 0.5).contains(&near.right);
        !is_over && near.down.abs() < down / 2.0 - 0.8 && near.right > start
    };
    // Of a button or a row, only the text may be known.
    let (aside, above) = match target.role {
        Role::Button | Role::Row if height < 1.8 => (1.4, 0.8),
        _ => (0.0, 0.0),
    };
    let frame = |class: &str, margin: f64| {
        let (aside, above) = (aside + margin, above + margin);
        html! {
            rect.(class) x=(n(-aside)) y=(n(-height / 2.0 - above)) rx=(n(0.3 + margin))
                width=(n(width + 2.0 * aside)) height=(n(height + 2.0 * above)) {}
        }
    };
    html! {
        svg viewBox={ (n(start)) " " (n(-down / 2.0)) " " (n(across)) " " (n(down)) } {
            @for near in target.neighbours.iter().filter(is_in_sight) {
                text.near x=(n(near.right + 0.2)) y=(n(near.down)) { (near.text) }
            }
            (frame("drawn", 0.0))
            (face(target, value, width, height))
            (frame("aim", 0.25))
        }
    }
}

fn face(target: &Target, value: &str, width: f64, height: f64) -> Markup {
    let picture = target.image.as_ref().and_then(|Png(png)| Some((data_address(png), size(png)?)));
    let half = height.max(2.0) / 2.0;
    let line = if target.multiline { 1.2 - height / 2.0 } else { 0.0 };
    html! {
        @if let Some((address, sides)) = picture {
            @let [wide, high] = <[u32; 2]>::from(sides).map(|side| f64::from(side) / f64::from(target.text_height));
            image href=(address) x=(n((width - wide) / 2.0)) y=(n(-high / 2.0)) width=(n(wide)) height=(n(high)) {}
        } @else if !matches!(target.role, Role::Checkbox | Role::Radio) {
            // It hides what does not fit.
            svg y=(n(-half)) width=(n(width + 0.6)) height=(n(2.0 * half)) {
                text x=(if height < 1.8 { 0 } else { 7 }) y=(n(half + line)) {
                    (if target.text.is_empty() { value } else { &target.text })
                }
            }
            @if target.role == Role::Dropdown { path.arrow d={ "M" (n(width - 1.8)) " -2l4 4 4-4" } {} }
        }
    }
}

/// Browsers round small font sizes, so a text height is 10 units.
fn n(text_heights: f64) -> f64 {
    (text_heights * 100.0).round() / 10.0
}

fn typed(task: &Task, step: &Step) -> String {
    match step.action.parameter().and_then(|name| task.parameter(name)) {
        Some(parameter) if parameter.kind == ParameterKind::Secret => "••••••••".into(),
        parameter => {
            parameter.and_then(|parameter| parameter.value.as_deref()).unwrap_or_default().chars().take(80).collect()
        }
    }
}

fn data_address(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", String::from(Png(png.to_vec())))
}

fn size(png: &[u8]) -> Option<(u32, u32)> {
    let side = |at: usize| Some(u32::from_be_bytes(*png.get(at..)?.first_chunk()?));
    side(16).zip(side(20)).filter(|_| png.starts_with(b"\x89PNG"))
}
