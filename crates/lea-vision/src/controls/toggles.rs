//! Checkboxes, radio buttons and switches, with their captions.

use super::regions::Shapes;
use super::split_lines::read_beside;
use super::toggle_shapes::{is_round, is_symmetrical, stands_out};
use super::{holding, snap};
use crate::colour::{background, brightness, colour_distance, saturation};
use crate::parsed_screen::same_row;
use crate::{ControlKind, Detection, Line, Ocr, ParsedScreen};
use lea_core::{Element, Image, Point, Rect, Rgb, Role, States};

#[derive(Clone, Copy)]
struct Toggle {
    role: Role,
    bounds: Rect,
    checked: Option<bool>,
    confidence: f32,
}

/// Also takes out of the lines each toggle that was read as a letter.
pub(super) fn find(
    reader: &mut Ocr,
    image: &Image,
    view: &mut ParsedScreen,
    shapes: &Shapes,
    framed: &[Detection],
) -> Vec<Element> {
    let all = detected(image, view, shapes, framed);
    let (mut sure, doubtful): (Vec<Toggle>, Vec<Toggle>) =
        all.iter().partition(|own| !may_be_letter(own, view, shapes));
    // A toggle may be seen twice, once with the first letters of its caption.
    for own in &mut sure {
        let is_closer = |other: &&Toggle| {
            other.role == own.role && other.confidence > own.confidence && own.bounds.encloses(other.bounds)
        };
        *own = *all.iter().find(is_closer).unwrap_or(own);
    }
    // Toggles come in rows and columns, so one that is plain vouches for others of its size.
    let fellow = |bounds: Rect| sure.iter().find(|own| are_fellows(own.bounds, bounds, view.text_height));
    let missed = shapes.blobs.iter().filter_map(|blob| {
        let is_alone = !view.lines.iter().any(|line| line.bounds.overlaps(*blob) && !line.is_drawing());
        let like = fellow(*blob).filter(|own| (own.bounds.width - blob.width).abs() <= 1)?;
        let is_alike = is_symmetrical(image, *blob) && is_round(image, *blob) == is_round(image, like.bounds);
        let is_lit = framed.iter().any(|own| is_highlight(own, *blob));
        (is_alone && is_alike && is_lit).then(|| Toggle {
            bounds: *blob,
            checked: Some(is_ticked(image, *blob)),
            ..*like
        })
    });
    let vouched = doubtful.into_iter().filter(|own| fellow(own.bounds).is_some());
    let mut toggles: Vec<Toggle> = Vec::new();
    for toggle in sure.iter().copied().chain(vouched).chain(missed) {
        if !toggles.iter().any(|earlier| earlier.bounds.overlaps(toggle.bounds.grown(-2))) {
            toggles.push(toggle);
        }
    }
    // A copy has copies in its turn, further along.
    let mut next = 0;
    while let Some(toggle) = toggles.get(next).copied() {
        for copy in copies_of(image, view, shapes, &toggle) {
            if !toggles.iter().any(|earlier| earlier.bounds.overlaps(copy.bounds.grown(-2))) {
                toggles.push(copy);
            }
        }
        next += 1;
    }
    // A dot in a small disc looks much like a tick in a box.
    let rounds: Vec<Rect> = toggles.iter().map(|own| own.bounds).filter(|own| is_round(image, *own)).collect();
    for toggle in toggles.iter_mut().filter(|own| rounds.contains(&own.bounds)) {
        if rounds.iter().any(|other| are_fellows(*other, toggle.bounds, view.text_height)) {
            toggle.role = Role::Radio;
        }
    }
    for Toggle { bounds, .. } in &toggles {
        let crossing: Vec<Line> = view.lines.extract_if(.., |line| line.bounds.overlaps(bounds.grown(-2))).collect();
        for line in crossing {
            view.lines.extend(read_beside(reader, image, line.bounds, bounds.grown(1)).into_iter().flatten());
        }
    }
    let captioned = |Toggle { role, bounds, checked, .. }| Element {
        states: States { checked, ..States::default() },
        ..holding(role, bounds, caption(view, bounds).as_slice(), " ")
    };
    toggles.into_iter().map(captioned).collect()
}

/// The very same drawing before the other captions of its row or column, which the detector may have passed over.
fn copies_of(image: &Image, view: &ParsedScreen, shapes: &Shapes, toggle: &Toggle) -> Vec<Toggle> {
    let Some(own) = caption(view, toggle.bounds).map(|line| line.bounds) else { return Vec::new() };
    let is_same_within = |place: Rect, rim: i32| {
        let [theirs, ours] = [place, toggle.bounds].map(|bounds| image.rows(bounds.grown(-rim)).flatten());
        theirs.zip(ours).all(|(a, b)| colour_distance(*a, *b) <= 24)
    };
    // A browser may draw a disc's rim a fraction of a pixel further. A chosen one may differ by its rim alone.
    let is_same_disc = |place: Rect| {
        toggle.checked == Some(false)
            && shapes.blobs.iter().any(|blob| blob.origin() == place.origin() && blob.iou(place) > 0.9)
            && [place, toggle.bounds].into_iter().all(|disc| is_round(image, disc))
            && is_same_within(place, place.width / 4)
    };
    let is_copy = |place: &Rect| {
        are_fellows(*place, toggle.bounds, view.text_height)
            && image.bounds().encloses(*place)
            && (is_same_within(*place, 0) || is_same_disc(*place))
    };
    let before = |line: &Line| {
        let (near, reach) = (toggle.bounds.moved(line.bounds.origin() - own.origin()), -3..=3);
        let shifts = reach.clone().flat_map(|x| reach.clone().map(move |y| Point::new(x, y)));
        shifts.map(|shift| near.moved(shift)).find(is_copy)
    };
    let others = view.lines.iter().filter(|line| same_row(line.bounds, own) || (line.bounds.x - own.x).abs() <= 3);
    others.filter_map(before).map(|bounds| Toggle { bounds, ..*toggle }).collect()
}

/// Whether `patch` is only the hover or the focus mark behind the toggle at `toggle` and its caption.
pub(super) fn is_highlight(patch: &Detection, toggle: Rect) -> bool {
    patch.confidence < snap::SURE
        && patch.bounds.encloses(toggle)
        && patch.bounds.height <= toggle.height + 12
        && toggle.x - patch.bounds.x <= toggle.width + 2
}

fn detected(image: &Image, view: &ParsedScreen, shapes: &Shapes, framed: &[Detection]) -> Vec<Toggle> {
    let size = view.text_height;
    let toggle = |found: &Detection| {
        let role = match found.kind {
            ControlKind::Checkbox | ControlKind::Switch => Role::Checkbox,
            ControlKind::Radio => Role::Radio,
            _ => return None,
        };
        let bounds = snap::drawing(shapes, found.bounds);
        let is_bullet = bounds.height * 4 < size * 3;
        let is_arrow = bounds.height <= size + 1 && shapes.blobs.contains(&bounds) && !is_symmetrical(image, bounds);
        let is_icon_of = |own: &Detection| {
            matches!(own.kind, ControlKind::Field | ControlKind::Dropdown)
                && own.bounds.encloses(bounds)
                && own.bounds.height > bounds.height + 12
        };
        let is_number = |line: &Line| {
            bounds.grown(-2).encloses(line.bounds) && line.confidence >= 0.9 && line.text.contains(char::is_numeric)
        };
        let is_button = bounds.height > size * 3 / 2 && view.lines.iter().any(is_number);
        let is_other = is_bullet || is_arrow || is_button || framed.iter().any(is_icon_of);
        // The knob of a switch is round too.
        let role = if bounds.width * 2 > bounds.height * 3 { Role::Checkbox } else { role };
        let checked = found.is_on.map(|is_on| is_on || (role == Role::Radio && has_dot(image, bounds)));
        (!is_other).then_some(Toggle { role, bounds, checked, confidence: found.confidence })
    };
    view.detected.iter().filter_map(toggle).collect()
}

/// A strong middle, with the page's own colour between it and the rim.
fn has_dot(image: &Image, disc: Rect) -> bool {
    let at = |x: i32| background(image, Rect::new(x, disc.centre().y - 1, 1, 3));
    let has_dot_on = |ground: Rgb| {
        let is_clear = |x: i32| colour_distance(at(x), ground) < 40;
        colour_distance(at(disc.centre().x), ground) > 100 && (disc.x + 2..disc.x + disc.width / 3).any(is_clear)
    };
    // With the focus, a thick rim may lie outside the disc.
    let ground = |away: i32| background(image, Rect { x: disc.x - away, width: 2, ..disc });
    [3, (disc.width / 3).max(3)].map(ground).into_iter().any(has_dot_on)
}

fn may_be_letter(Toggle { bounds, confidence, .. }: &Toggle, view: &ParsedScreen, shapes: &Shapes) -> bool {
    let is_in = |line: &Line| {
        line.bounds.grown(1).encloses(*bounds) && !line.is_drawing() && !stands_out(*bounds, line, shapes)
    };
    (*confidence < 0.7 || bounds.height <= view.text_height) && view.lines.iter().any(is_in)
}

fn are_fellows(a: Rect, b: Rect, text_height: i32) -> bool {
    !a.overlaps(b)
        && (a.height - b.height).abs() <= 1
        && ((a.y - b.y).abs() <= 1 || (a.x - b.x).abs() <= 1)
        && a.gap(b) <= text_height as f32 * 15.0
}

fn caption(view: &ParsedScreen, blob: Rect) -> Option<&Line> {
    let beside = |line: &&Line| {
        same_row(line.bounds, blob) && (-2..=view.text_height * 2).contains(&(line.bounds.x - blob.right()))
    };
    view.lines.iter().filter(beside).min_by_key(|line| line.bounds.x)
}

/// Whether the toggle that is known to be in `bounds` holds a mark.
pub fn is_ticked(image: &Image, bounds: Rect) -> bool {
    let ground = background(image, Rect { x: bounds.x - 3, width: 2, ..bounds });
    let inside = bounds.grown(-(bounds.width * 3 + 5) / 10);
    let shades = || image.rows(inside).flatten().map(|pixel| brightness(*pixel));
    let range = shades().max().unwrap_or(0) - shades().min().unwrap_or(0);
    // A large dot or a filled square leaves the very middle even.
    let (middle, around) = (background(image, inside), background(image, bounds));
    let is_filled = |colour: Rgb| {
        (saturation(colour) >= 45 && colour_distance(colour, ground) >= 45)
            || (brightness(colour) < 120 && brightness(ground) > 170)
    };
    range >= 45 || is_filled(middle) || is_filled(around)
}
