//! Checkboxes, radio buttons and switches: a small square or disc, and whether it holds a mark.

use super::holding;
use super::outlines::Outlines;
use super::regions::Shapes;
use super::split_lines::read_beside;
use crate::colour::{background, brightness, colour_distance, contrast, saturation};
use crate::parsed_screen::{is_inside, same_row};
use crate::{Line, Ocr, ParsedScreen};
use lea_core::{Element, Image, Rect, Rgb, Role, States};

/// Also takes out of the lines each toggle that was read as a letter.
pub(super) fn find(reader: &mut Ocr, image: &Image, view: &mut ParsedScreen, shapes: &Shapes) -> Vec<Element> {
    let size = view.text_height;
    let mut toggles = Vec::new();
    // The arrow of a list or spinner is square too, but it is as tall as the field that it touches.
    let is_attached = |blob: &Rect| {
        let touches = |field: &&Rect| field.gap(*blob) <= 3.0 && same_row(**field, *blob) && field.x < blob.x - 8;
        shapes.boxes.iter().filter(touches).any(|field| {
            (field.height - blob.height).abs() <= 5 && (field.right() - blob.right()).abs() <= blob.width + 4
        })
    };
    for blob in shapes.blobs.iter().copied().filter(|blob| blob.height >= 8 && !is_attached(blob)) {
        let fits = (if view.is_lossy { size + 1 } else { size * 2 / 3 }..=size * 5 / 2).contains(&blob.height);
        if !fits || (blob.width - blob.height).abs() > 1 + blob.height / 10 || !image.bounds().encloses(blob.grown(1)) {
            continue;
        }
        let ground = image.pixel(blob.x - 1, blob.centre().y);
        let Some(kind) = outline_kind(image, blob, ground) else {
            continue;
        };
        if let Some(index) = view.lines.iter().position(|line| is_inside(blob, line.bounds)) {
            match without_toggle(reader, image, view, &view.lines[index], blob) {
                Some(rest) => drop(view.lines.splice(index..=index, rest)),
                None => continue,
            }
        }
        let caption = caption(view, blob);
        // A larger square with no caption is a button that holds an icon.
        if blob.height * 10 <= size * if caption.is_some() && kind == Role::Checkbox { 25 } else { 19 } {
            let toggle = new_toggle(kind, blob, is_marked(image, blob, ground));
            toggles.push(toggle);
        }
    }
    let outlines = Outlines::new(size);
    let is_part = |shape: Rect| is_attached(&shape) || shapes.boxes.iter().any(|field| is_start_of(*field, shape));
    for line in view.lines.clone().iter().filter(|line| !line.is_drawing()) {
        let is_known = |toggle: &Element| {
            same_row(toggle.bounds, line.bounds)
                && (0..=size * 2).contains(&(line.bounds.x - toggle.bounds.right() + 2))
        };
        // Noise squares a blob off, so there an outline has the last word.
        if (view.is_lossy || !toggles.iter().any(is_known))
            && let Some(toggle) = smeared(reader, image, view, &outlines, line, &is_part)
        {
            toggles.retain(|other| !other.bounds.overlaps(toggle.bounds));
            toggles.push(toggle);
        }
    }
    let radios: Vec<Rect> =
        toggles.iter().filter(|radio| view.is_lossy && radio.role == Role::Radio).map(|radio| radio.bounds).collect();
    for toggle in &mut toggles {
        if radios.iter().any(|radio| same_row(*radio, toggle.bounds) && radio.gap(toggle.bounds) <= size as f32 * 14.0)
        {
            toggle.role = Role::Radio;
        }
    }
    // A toggle further along the line may have cut a caption short.

    let mut toggles: Vec<Element> = toggles.into_iter().map(|toggle| captioned(view, toggle)).collect();
    for switch in switches(image, view, &shapes.islands) {
        toggles.retain(|knob| !knob.bounds.overlaps(switch.bounds));
        toggles.push(switch);
    }
    // A mark alone may be read too.
    view.lines.retain(|line| !toggles.iter().any(|toggle| is_inside(line.bounds, toggle.bounds)));
    toggles
}

/// The end of a field, closed off by its first letter, is a square too.
fn is_start_of(field: Rect, square: Rect) -> bool {
    field.width > square.width * 2
        && field.intersection(square).area() * 2 > square.area()
        && field.height <= square.height + 4
}

/// The toggle before `line`, or at its start, that made no blob of its own.
fn smeared(
    reader: &mut Ocr,
    image: &Image,
    view: &mut ParsedScreen,
    outlines: &Outlines,
    line: &Line,
    is_part: &dyn Fn(Rect) -> bool,
) -> Option<Element> {
    let earlier =
        view.lines.iter().filter(|other| other.text.chars().count() > 1 && same_row(other.bounds, line.bounds));
    let room = earlier.map(|other| line.bounds.x - other.bounds.right()).filter(|room| *room >= 0).min();
    let before = outlines.before(image, line.bounds, room.unwrap_or(line.bounds.x));
    let (kind, shape, ground) = before.or_else(|| outlines.at_start(image, line.bounds))?;
    // A lone digit, such as a row's number, has an outline of sorts.
    let is_digit = |other: &Line| {
        other.bounds.overlaps(shape)
            && shape.height <= other.bounds.height + 1
            && other.confidence >= 0.9
            && other.text.chars().all(|sign| ('1'..='9').contains(&sign))
    };
    if is_part(shape)
        || view.lines.iter().any(is_digit)
        || (kind == Role::Radio && !view.is_lossy && !is_symmetric(image, shape))
    {
        return None;
    } else if before.is_none() {
        let (rest, index) =
            (without_toggle(reader, image, view, line, shape)?, view.lines.iter().position(|other| other == line)?);
        // A capital stands closer to its word.
        let loses_a_letter =
            |caption: &Line| line.words[0].text.len() > caption.words[0].text.len() && line.words[0].confidence >= 0.8;
        if rest.first().is_none_or(|caption| caption.bounds.x < shape.right() + 3 || loses_a_letter(caption)) {
            return None;
        }
        view.lines.splice(index..=index, rest);
    }
    Some(new_toggle(kind, shape, is_marked(image, shape, ground)))
}

/// What is left of a line that took in `blob`, or `None` when the blob is really one of its letters.
fn without_toggle(reader: &mut Ocr, image: &Image, view: &ParsedScreen, line: &Line, blob: Rect) -> Option<Vec<Line>> {
    let is_tall = blob.height >= view.text_height + 2;
    if blob.grown(4).encloses(line.bounds) {
        return (is_tall || caption(view, blob).is_some()).then(Vec::new);
    } else if blob.height < view.text_height - 2 || line.text.contains("••") {
        return None;
    }
    let [left, right] = read_beside(reader, image, line.bounds, blob.grown(1));
    let caption = right.first()?;
    let signs = |text: &str| text.chars().filter(|sign| *sign != ' ').count();
    let was_unread = left.iter().chain(&right).map(|part| signs(&part.text)).sum::<usize>() >= signs(&line.text);
    let gap = caption.bounds.x - blob.right();
    // A letter has the colour of its word, and stands close to it.
    let (own, text) = (u32::from(contrast(image, blob)), u32::from(contrast(image, caption.bounds)));
    let is_unlike_text = own * 100 < text * 80
        || saturation(background(image, blob.grown(-2))) >= 45 && saturation(background(image, caption.bounds)) < 45;
    let stands_apart =
        gap >= 3 && (was_unread || (is_tall && left.is_empty() && line.words[0].text.chars().count() == 1));
    // A bold capital is nearly a filled square.
    let is_capital = !is_tall
        && gap < 3
        && line.confidence >= 0.9
        && line.text.starts_with(char::is_uppercase)
        && line.text.chars().skip(1).eq(caption.text.chars());
    (gap >= 1 && !is_capital && (stands_apart || (is_unlike_text && blob.height >= view.text_height - 1)))
        .then(|| [left, right].concat())
}

/// A switch is a checkbox drawn as a pill, with its knob at one end and the track's colour at the other.
fn switches(image: &Image, view: &ParsedScreen, islands: &[Rect]) -> Vec<Element> {
    let size = view.text_height;
    let switch = |pill: &Rect| {
        let is_shaped = (size..=size * 3).contains(&pill.height)
            && (pill.height * 15..=pill.height * 24).contains(&(pill.width * 10));
        if !is_shaped
            || !image.bounds().encloses(pill.grown(1))
            || view.lines.iter().any(|line| line.bounds.overlaps(*pill) && !line.is_drawing())
        {
            return None;
        }
        let (ground, middle, radius) = (image.pixel(pill.x - 1, pill.y - 1), pill.centre(), pill.height / 2);
        let differs = |x: i32, y: i32| colour_distance(image.pixel(x, y), ground) > 8;
        let inset = radius / 5;
        let is_round = [pill.x + inset, pill.right() - 1 - inset].iter().all(|x| !differs(*x, pill.y + inset));
        let has_rim = (pill.y..pill.y + 3).any(|y| differs(middle.x, y))
            && (pill.bottom() - 3..pill.bottom()).any(|y| differs(middle.x, y));
        let [left, right] = [pill.x + radius, pill.right() - radius]
            .map(|x| background(image, Rect::new(x, middle.y, 0, 0).grown(radius / 2)));
        let is_on =
            saturation(left).max(saturation(right)) >= 45 || (brightness(left) < 110 && brightness(right) > 200);
        let toggle = new_toggle(Role::Checkbox, *pill, is_on);
        (is_round && has_rim && colour_distance(left, right) >= 8).then(|| captioned(view, toggle))
    };
    islands.iter().filter_map(switch).collect()
}

fn caption(view: &ParsedScreen, blob: Rect) -> Option<&Line> {
    let beside = |line: &&Line| {
        same_row(line.bounds, blob) && (-2..=view.text_height * 2).contains(&(line.bounds.x - blob.right()))
    };
    view.lines.iter().filter(beside).min_by_key(|line| line.bounds.x)
}

/// A square fills its box, a disc about four fifths of it, and Motif's diamond half.
fn outline_kind(image: &Image, blob: Rect, ground: Rgb) -> Option<Role> {
    let centre = blob.centre();
    let rim =
        |points: [(i32, i32); 2]| points.map(|(x, y)| colour_distance(image.pixel(x, y), ground)).into_iter().max();
    let faintest_side = [
        rim([(blob.x, centre.y), (blob.x + 1, centre.y)]),
        rim([(blob.right() - 1, centre.y), (blob.right() - 2, centre.y)]),
        rim([(centre.x, blob.y), (centre.x, blob.y + 1)]),
        rim([(centre.x, blob.bottom() - 1), (centre.x, blob.bottom() - 2)]),
    ];
    let faintest = faintest_side.into_iter().min().flatten().filter(|contrast| *contrast >= 12)?;
    let stands_out = |pixel: &Rgb| colour_distance(*pixel, ground) >= (faintest / 3).min(30);
    let spans: Vec<(usize, usize)> = image
        .rows(blob)
        .filter_map(|row| Some((row.iter().position(stands_out)?, row.iter().rposition(stands_out)? + 1)))
        .collect();
    let (left, right) = (spans.iter().map(|span| span.0).min()?, spans.iter().map(|span| span.1).max()?);
    let centred =
        spans.iter().filter(|(start, end)| (start - left).abs_diff(right - end) <= 1).count() * 10 >= spans.len() * 8;
    let filled =
        spans.iter().map(|(start, end)| end - start).sum::<usize>() * 100 / ((right - left) * spans.len().max(1));
    let is_diamond = || {
        let expected = |row: usize| (row.min(spans.len() - 1 - row) + 1) * 2;
        spans.iter().enumerate().all(|(row, (start, end))| (end - start).abs_diff(expected(row)) <= 1)
    };
    match filled {
        90.. if centred => Some(Role::Checkbox),
        72..90 if centred && is_symmetric(image, blob) => Some(Role::Radio),
        48..62 if centred && is_diamond() => Some(Role::Radio),
        _ => None,
    }
}

/// A radio button's inside is the same at each distance from its centre; a round icon's is not.
fn is_symmetric(image: &Image, blob: Rect) -> bool {
    let (across, down) = ((blob.width - 1) as f32 / 2.0, (blob.height - 1) as f32 / 2.0);
    let mut rings = vec![Vec::new(); blob.width as usize * 4 / 5];
    for (y, row) in image.rows(blob).enumerate() {
        for (x, pixel) in row.iter().enumerate() {
            if let Some(ring) = rings.get_mut(((x as f32 - across).hypot(y as f32 - down) * 2.0) as usize) {
                ring.push(i32::from(brightness(*pixel)));
            }
        }
    }
    let unevenness = |ring: &Vec<i32>| {
        let mean = ring.iter().sum::<i32>() / ring.len().max(1) as i32;
        ring.iter().map(|shade| (shade - mean).abs()).sum::<i32>()
    };
    rings.iter().map(unevenness).sum::<i32>() <= rings.iter().map(Vec::len).sum::<usize>() as i32 * 19
}

/// Whether the toggle that is known to be in `bounds` holds a mark.
pub fn is_ticked(image: &Image, bounds: Rect) -> bool {
    is_marked(image, bounds, background(image, Rect { x: bounds.x - 3, width: 2, ..bounds }))
}

fn is_marked(image: &Image, blob: Rect, ground: Rgb) -> bool {
    let inside = blob.grown(-(blob.width * 3 + 5) / 10);
    let shades = || image.rows(inside).flatten().map(|pixel| brightness(*pixel));
    let range = shades().max().unwrap_or(0) - shades().min().unwrap_or(0);
    // A large dot or a filled square leaves the very middle even.
    let (middle, around) = (background(image, inside), background(image, blob));
    let is_filled = |colour: Rgb| {
        (saturation(colour) >= 45 && colour_distance(colour, ground) >= 45)
            || (brightness(colour) < 120 && brightness(ground) > 170)
    };
    range >= 45 || is_filled(middle) || is_filled(around)
}

fn new_toggle(role: Role, bounds: Rect, is_on: bool) -> Element {
    Element { states: States { checked: Some(is_on), ..States::default() }, ..Element::new(role, bounds) }
}

fn captioned(view: &ParsedScreen, toggle: Element) -> Element {
    Element {
        states: toggle.states,
        ..holding(toggle.role, toggle.bounds, caption(view, toggle.bounds).as_slice(), " ")
    }
}
