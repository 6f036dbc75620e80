//! The options of a list, and the items of a menu.

use super::messages::{described, quoted, refuse};
use super::selector::{Resolver, exactly};
use crate::driver::{Driver, StepError, StepResult};
use lea_core::text::same_caption;
use lea_core::{Code, Element, Point, Rect, Role};
use lea_vision::same_row;

const MOST_OPTIONS_TOLD: usize = 30;

/// The one item of that name. `None` where the tree lists none, and the pixels must be tried.
fn item(driver: &Driver, owner: Option<&Element>, name: &str) -> StepResult<Option<Element>> {
    let mut items =
        owner.and_then(|owner| owner.node.as_ref()).map(|owner| driver.desktop.items(owner)).unwrap_or_default();
    items.retain(|item| item.role != Role::Text);
    let fitting: Vec<&Element> = items.iter().filter(|item| same_caption(&item.name, name)).collect();
    let exact: Vec<&Element> = fitting.iter().copied().filter(|item| item.name == name).collect();
    match if exact.len() == 1 { &exact[..] } else { &fitting[..] } {
        _ if items.is_empty() => Ok(None),
        [item] if item.states.disabled => Err(refuse(
            Code::Disabled,
            format!("{} is disabled.", quoted(name)),
            "See what the application still needs.",
        )),
        [item] => Ok(Some((*item).clone())),
        [] => {
            let names: Vec<String> =
                items.iter().take(MOST_OPTIONS_TOLD).map(|item| quoted(item.name.trim())).collect();
            let more = if items.len() > names.len() { ", …" } else { "" };
            Err(refuse(
                Code::NotFound,
                format!("There is no {} among {}{more}.", quoted(name), names.join(", ")),
                "Use one of those names.",
            ))
        }
        _ => Err(refuse(
            Code::Ambiguous,
            format!("{} is there more than once.", quoted(name)),
            "Open the list, and `look`.",
        )),
    }
}

pub fn choice(driver: &Driver, list: Option<&Element>, option: &str) -> StepResult<Option<Element>> {
    Ok(item(driver, list, option)?.filter(|option| option.abilities.select))
}

pub fn leaf(driver: &Driver, title: &Element, path: &[String]) -> StepResult<Option<Element>> {
    let mut node = Some(title.clone()).filter(|node| node.role == Role::Menu && !path.is_empty());
    for name in path {
        node = item(driver, node.as_ref(), name)?;
    }
    Ok(node.filter(|leaf| leaf.abilities.press))
}

/// A radio button, row or tab, which `group` tells from others of its name.
pub fn among_group(resolver: &mut Resolver, group: Option<&Element>, option: &str) -> StepResult<Element> {
    use Role::*;
    let mut found = exactly(resolver.elements, option);
    let is_its_own = |own: &Element| {
        group.is_some_and(|group| group.bounds.encloses(own.bounds) || same_row(group.bounds, own.bounds))
    };
    // Options may also stand under their label, as far as the next one.
    let is_under = |own: &Element| {
        let Some(label) = group.map(|group| group.bounds) else { return true };
        let is_next_label = |other: &Element| {
            matches!(other.role, Text | Field | Dropdown)
                && other.role != own.role
                && (other.bounds.x - label.x).abs() <= 4
                && (label.bottom()..=own.at().y).contains(&other.bounds.y)
        };
        own.at().y >= label.y && !resolver.elements.iter().any(is_next_label)
    };
    if found.iter().any(is_its_own) {
        found.retain(is_its_own);
    } else if let Some(group) = group.filter(|_| !found.is_empty()) {
        found.retain(is_under);
        if found.is_empty() {
            let cause = format!("{} is not an option of the {}.", quoted(option), described(group));
            return Err(refuse(Code::WrongAction, cause, "Name its own group, or leave `target` out."));
        }
    }
    let element =
        if found.len() == 1 { found.remove(0) } else { resolver.by_label(option, &[Radio, Row, Tab])?.element };
    match element.role {
        Radio | Row | Tab | Text | Menu => Ok(element),
        _ => Err(not_an_option(&element)),
    }
}

fn not_an_option(element: &Element) -> StepError {
    refuse(
        Code::WrongAction,
        format!("The {} is not an option.", described(element)),
        "Name a list as `target`, or use `click`.",
    )
}

/// The field of a list that can be typed in. In pixels, a spinner looks like such a list too.
pub fn entry_of(list: &Element, elements: &[Element]) -> Element {
    let is_inside = |field: &&Element| field.role == Role::Field && list.bounds.contains(field.at());
    match elements.iter().find(is_inside) {
        Some(field) => Element { name: list.name.clone(), ..field.clone() },
        None if list.node.is_none() => Element { role: Role::Field, ..list.clone() },
        None => list.clone(),
    }
}

/// A list that can be typed in opens only at its arrow, which may have a box of its own.
pub fn arrow_of(list: &Element, elements: &[Element]) -> Point {
    let own = list.bounds;
    let beyond = Rect { x: own.right(), width: own.height * 3 / 2, ..own };
    let is_arrow = |icon: &&Element| list.node.is_none() && icon.role == Role::Icon && beyond.contains(icon.at());
    elements
        .iter()
        .find(is_arrow)
        .map_or(Point::new(own.right() - own.height.min(own.width) / 3, list.at().y), |icon| icon.at())
}

/// Tk and Motif draw a list as a button that ends in a bar, which reads as dashes.
pub fn list_beside(label: &Element, elements: &[Element]) -> Option<Element> {
    let is_after = |own: &&Element| {
        own.window == label.window && same_row(own.bounds, label.bounds) && own.bounds.x >= label.bounds.right()
    };
    let button = elements.iter().filter(is_after).min_by_key(|own| own.bounds.x)?;
    let (value, bar) = button.name.rsplit_once(' ')?;
    let is_bar =
        bar.contains(['-', '—', '_', '=']) && !bar.contains(|sign: char| sign.is_alphanumeric() || "<>".contains(sign));
    (label.role == Role::Text && button.role == Role::Button && button.node.is_none() && is_bar).then(|| Element {
        role: Role::Dropdown,
        name: String::new(),
        value: Some(value.to_owned()),
        ..button.clone()
    })
}
