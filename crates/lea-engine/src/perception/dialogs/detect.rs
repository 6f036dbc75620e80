//! What came up between two snapshots: windows, popups, and panels drawn inside a page or a remote desktop.

use super::{MOST_LINES, Reading};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::{Typed, changed_rects};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::match_key;
use lea_core::{Catalogue, DialogKind, Rect};
use lea_vision::{Line, ParsedScreen, hides_something, is_veiled, was_as_clear};

/// No dialog or toast changes a smaller zone than this.
const LEAST_WIDTH: i32 = 90;
const LEAST_HEIGHT: i32 = 30;
/// A focus ring or a glow reaches this far around a control.
const GLOW: i32 = 12;

#[derive(Clone)]
pub(crate) struct Dialog {
    pub capture: WindowCapture,
    pub reading: Reading,
    pub form: DialogForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DialogForm {
    Window,
    /// A panel or a popup, or a veil with nothing on it.
    Drawn,
    /// It is out of the way, and asks nothing.
    Toast,
    /// Another program's window.
    Foreign,
}

pub(crate) struct DialogFinder<'a> {
    pub perception: &'a PerceptionCache,
    pub catalogue: &'a Catalogue,
    /// Empty at the start, when only what is plainly a dialog counts.
    pub before: &'a Snapshot,
    /// Earlier snapshots, whose texts come back when something that covered them closes.
    pub familiar: &'a [Snapshot],
    /// Controls in use, which change by themselves.
    pub busy: &'a [Typed],
}

impl DialogFinder<'_> {
    /// From front to back.
    pub fn spot(&self, now: &Snapshot) -> Vec<Dialog> {
        let on = |capture: &WindowCapture| {
            let found = match (self.before.get(capture.id()), capture.tracked.part) {
                (None, WindowKind::Named) => self.already_drawn(capture),
                (None, WindowKind::Dialog) => {
                    let reading = super::read_whole(self.perception, self.catalogue, capture);
                    let is_palette =
                        self.before.0.is_empty() && reading.kind == DialogKind::Unknown && !reading.is_message_box();
                    Vec::from_iter((!is_palette).then_some((reading, DialogForm::Window)))
                }
                (None, WindowKind::Popup) => self.popup(capture, now).into_iter().collect(),
                (Some(_), WindowKind::Popup) => Vec::new(),
                (Some(old), _) => self.drawn(old, capture),
            };
            found
                .into_iter()
                .map(|(reading, form)| Dialog { capture: capture.clone(), reading, form })
                .collect::<Vec<_>>()
        };
        now.0.iter().rev().flat_map(on).collect()
    }

    fn within(&self, view: &ParsedScreen, panel: Rect) -> Reading {
        Reading::of(view, panel, view.lines_in(panel).collect(), "", self.catalogue)
    }

    /// A menu has no sentence; a tooltip no answer, and it stays by its control.
    fn popup(&self, capture: &WindowCapture, now: &Snapshot) -> Option<(Reading, DialogForm)> {
        let (reading, bounds) =
            (super::read_whole(self.perception, self.catalogue, capture), capture.tracked.window.bounds);
        let is_asking =
            reading.is_dialog() && reading.has_answer && reading.has_sentence() && is_answered_last(&reading);
        let is_aside = |named: &WindowCapture| {
            let area = bounds.moved(-named.tracked.window.bounds.origin());
            !named.image.bounds().overlaps(area) || is_in_corner(area, named.image.bounds())
        };
        let is_toast = reading.buttons.is_empty()
            && reading.lines <= 4
            && reading.has_sentence()
            && now.parts(WindowKind::Named).all(is_aside);
        match is_asking || reading.kind.is_security() {
            true => Some((reading, DialogForm::Drawn)),
            false => is_toast.then_some((reading, DialogForm::Toast)),
        }
    }

    fn already_drawn(&self, capture: &WindowCapture) -> Vec<(Reading, DialogForm)> {
        let view = self.perception.view(capture);
        let floats = |reading: &Reading| {
            reading.is_message_box()
                && is_answered_last(reading)
                && (hides_something(&capture.image, reading.area)
                    || is_in_corner(reading.area, capture.image.bounds())
                    || (is_centred(reading.area, capture) && reading.area.width * 3 < capture.image.width() * 2)
                    || (reading.kind < DialogKind::Notice && reading.wording.text.contains('?')))
        };
        let is_plain = |reading: &Reading| {
            reading.is_dialog()
                && is_inner(reading.area, capture)
                && (reading.kind <= DialogKind::BrowserPermission
                    || view.stands_out(&capture.image, reading.area)
                    || floats(reading))
        };
        let panels = view.panels().into_iter().map(|panel| self.within(&view, panel)).filter(is_plain);
        let whole = Some(super::read_whole(self.perception, self.catalogue, capture))
            .filter(|whole| whole.kind.is_security() && whole.lines <= MOST_LINES);
        panels.chain(whole).min_by_key(rank).map(|reading| (reading, DialogForm::Drawn)).into_iter().collect()
    }

    fn drawn(&self, old: &WindowCapture, new: &WindowCapture) -> Vec<(Reading, DialogForm)> {
        let is_busy = |zone: Rect| {
            self.busy.iter().any(|(window, control)| *window == new.id() && control.grown(GLOW).encloses(zone))
        };
        let mut zones = changed_rects(old, new);
        zones.retain(|zone| zone.width >= LEAST_WIDTH && zone.height >= LEAST_HEIGHT && !is_busy(*zone));
        if zones.is_empty() {
            return Vec::new();
        }
        let (before, view) = (self.perception.view(old), self.perception.view(new));
        let (has_veil, layout) = (is_veiled(&old.image, &before.lines, &new.image), before.panels());
        let judge = |panel: Rect| {
            let reading = self.within(&view, panel);
            let letters = |is_wanted: &dyn Fn(&&Line) -> bool| {
                reading.message.iter().filter(is_wanted).map(|line| line.text.len()).sum::<usize>()
            };
            // A form over a list repeats the list's words.
            let is_lit_form = has_veil && reading.wording.is_form && view.stands_out(&new.image, panel);
            let is_field = view.controls.iter().any(|own| {
                own.role.is_value_box()
                    && !own.label.is_empty()
                    && view.is_one_line(own.bounds)
                    && own.bounds.iou(panel) > 0.8
            });
            if is_field || (letters(&|line| self.is_fresh(line, new)) * 2 <= letters(&|_| true) && !is_lit_form) {
                return None;
            }
            // A card of a list, or a pane with new content, lines up with what was there.
            let is_layout =
                layout.iter().any(|other| (other.x - panel.x).abs() <= 2 && (other.width - panel.width).abs() <= 4);
            let floats = !is_layout && is_rest_in_place(&before, &view, panel);
            let asks = reading.is_dialog()
                && is_answered_last(&reading)
                && (reading.has_sentence() || reading.kind != DialogKind::Unknown);
            let is_modal = (has_veil && !is_layout) || (asks && view.stands_out(&new.image, panel));
            let is_question = !is_layout && is_centred(panel, new) && reading.has_answer && !reading.wording.is_form;
            // A card that is in nobody's way, and only offers a link.
            let is_aside = reading.kind == DialogKind::Unknown
                && !(reading.has_answer
                    || reading.wording.text.contains('?')
                    || is_centred(panel, new)
                    || hides_something(&new.image, panel));
            if is_modal
                || (reading.kind <= DialogKind::BrowserPermission && reading.is_dialog())
                || (asks && ((floats && !is_aside) || is_question))
            {
                Some((reading, DialogForm::Drawn))
            } else {
                (floats
                    && (reading.buttons.is_empty() || asks)
                    && reading.lines <= 5
                    && is_in_corner(panel, new.image.bounds()))
                .then_some((reading, DialogForm::Toast))
            }
        };
        let is_changed = |panel: &Rect| {
            is_inner(*panel, new) && zones.iter().any(|zone| zone.intersection(*panel).area() * 2 >= panel.area())
        };
        let (mut dialogs, toasts): (Vec<_>, Vec<_>) = view
            .panels()
            .into_iter()
            .filter(is_changed)
            .filter_map(judge)
            .partition(|(_, form)| *form == DialogForm::Drawn);
        // A box inside a dialog is a part of it.
        let areas: Vec<Rect> = dialogs.iter().map(|(reading, _)| reading.area).collect();
        dialogs.retain(|(inner, _)| !areas.iter().any(|outer| *outer != inner.area && outer.encloses(inner.area)));
        dialogs.sort_by_key(|(reading, _)| rank(reading));
        let frameless = self.frameless(&view, new, has_veil).map(|reading| (reading, DialogForm::Drawn));
        match (dialogs.first(), frameless) {
            (None, Some(frameless)) => vec![frameless],
            (Some((first, _)), Some(frameless)) if frameless.0.kind.is_security() && !first.kind.is_security() => {
                vec![frameless]
            }
            _ => [dialogs, toasts].concat(),
        }
    }

    /// With no panel to go by, it takes a veil, or new words that the catalogue knows.
    fn frameless(&self, view: &ParsedScreen, capture: &WindowCapture, has_veil: bool) -> Option<Reading> {
        let is_new = |line: &&Line| line.confidence >= 0.6 && self.is_fresh(line, capture);
        let fresh: Vec<&Line> = view.lines.iter().filter(is_new).collect();
        let area = fresh.iter().map(|line| line.bounds).reduce(Rect::union).unwrap_or_default().grown(view.text_height);
        let mut reading = Reading::of(view, area, fresh, "", self.catalogue);
        // Another button may be there, and only seem old.
        if reading.kind == DialogKind::Notice {
            reading.kind = DialogKind::Unknown;
        }
        // A form that has a « Delete? » column asks nothing.
        let fields = view.controls.iter().filter(|own| own.role.is_value_box() && area.overlaps(own.bounds)).count();
        let is_known = reading.kind <= DialogKind::BrowserPermission
            || (reading.kind < DialogKind::Notice && reading.wording.text.contains('?') && fields < 3);
        (has_veil || (is_known && reading.is_dialog())).then_some(reading)
    }

    fn is_fresh(&self, line: &Line, now: &WindowCapture) -> bool {
        let text = match_key(&line.text);
        let showed = |then: &WindowCapture| {
            let is_it = |old: &Line| {
                let is_misread =
                    old.bounds.iou(line.bounds) > 0.8 && lea_core::text::similarity(&old.text, &line.text) > 0.6;
                (is_misread || match_key(&old.text) == text)
                    && was_as_clear(&then.image, old.bounds, &now.image, line.bounds)
            };
            self.perception.view(then).lines.iter().any(is_it)
        };
        ![self.before].into_iter().chain(self.familiar).filter_map(|snapshot| snapshot.get(now.id())).any(showed)
    }
}

/// The gravest first, then the fullest.
fn rank(reading: &Reading) -> (DialogKind, usize) {
    (reading.kind, usize::MAX - reading.lines)
}

/// A dialog's buttons end it, a footnote aside, or stand beside its one line. A menu's "Close" is one item of many.
fn is_answered_last(reading: &Reading) -> bool {
    let Some(last) = reading.buttons.iter().max_by_key(|button| button.y) else { return false };
    let is_listed =
        reading.message.iter().filter(|line| (line.bounds.x - last.x).abs() <= 2).count() * 2 > reading.message.len();
    let is_message = reading.wording.text.contains(['?', '!'])
        || reading.message.iter().any(|line| line.text.ends_with('.') && !line.text.ends_with(".."));
    reading.message.iter().filter(|line| line.bounds.y > last.bottom()).count() <= 2 && (!is_listed || is_message)
}

fn is_inner(panel: Rect, capture: &WindowCapture) -> bool {
    panel.area() * 10 < capture.image.bounds().area() * 9
}

fn is_centred(panel: Rect, capture: &WindowCapture) -> bool {
    (panel.centre().x - capture.image.width() / 2).abs() * 30 <= capture.image.width()
}

fn is_in_corner(panel: Rect, window: Rect) -> bool {
    let margins =
        [panel.x - window.x, window.right() - panel.right(), panel.y - window.y, window.bottom() - panel.bottom()];
    panel.width * 5 < window.width * 4
        && panel.height * 3 < window.height
        && margins[2].min(margins[3]) < window.height / 5
        && (margins[0].min(margins[1]) < window.width / 12 || (margins[0] - margins[1]).abs() <= 20)
}

fn is_rest_in_place(before: &ParsedScreen, now: &ParsedScreen, panel: Rect) -> bool {
    let rest: Vec<&Line> =
        before.lines.iter().filter(|line| !line.is_drawing() && !line.bounds.overlaps(panel.grown(GLOW))).collect();
    let stays = |old: &&&Line| now.lines.iter().any(|line| line.bounds.iou(old.bounds) > 0.7);
    rest.iter().filter(stays).count() * 10 >= rest.len() * 6
}
