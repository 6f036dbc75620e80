//! Rings around controls, and their numbers.

use crate::Tone;
use crate::canvas::Canvas;
use crate::pen::Pen;
use crate::theme::WHITE;
use lea_core::Rect;
use lea_desktop::Layer;

/// How far a ring reaches from its control.
pub const REACH: i32 = 6;
const RADIUS: i32 = 8;
const NUMBER_SIZE: i32 = 22;

/// Four strips, so that a large ring costs little and no window lies over the control.
pub fn paint(pen: &Pen, control: Rect, tone: Tone) -> Vec<Layer> {
    let (outer, radius, depth) = (control.grown(pen.px(REACH)), pen.px(RADIUS), pen.px(REACH));
    let strips = [
        Rect { height: depth, ..outer },
        Rect { y: control.bottom(), height: depth, ..outer },
        Rect { x: outer.x, width: depth, ..control },
        Rect { x: control.right(), width: depth, ..control },
    ];
    let paint = |strip: Rect| {
        let (mut canvas, halo) = (Canvas::new(strip), pen.px(1));
        // The white edges show it on any colour.
        canvas.stroke(outer, radius, pen.px(3) + halo * 2, WHITE);
        canvas.stroke(outer.grown(-halo), radius - halo, pen.px(3), tone.paint());
        canvas.finish()
    };
    let reach = pen.screen.grown(pen.screen.width);
    strips.into_iter().map(|strip| strip.intersection(reach)).filter(|strip| !strip.is_empty()).map(paint).collect()
}

/// On the ring's first corner.
pub fn number_area(pen: &Pen, control: Rect) -> Rect {
    let (size, corner) = (pen.px(NUMBER_SIZE), control.grown(pen.px(REACH) + pen.px(NUMBER_SIZE) / 2 - pen.px(2)));
    let area = Rect::new(corner.x, corner.y, size, size);
    if control.overlaps(pen.screen) { crate::place::kept_in(area, pen.screen) } else { area }
}

pub fn paint_number(pen: &Pen, control: Rect, number: usize, tone: Tone) -> Layer {
    let area = number_area(pen, control);
    let mut canvas = Canvas::new(area);
    pen.plate(&mut canvas, area, NUMBER_SIZE / 2, tone.paint(), WHITE);
    pen.centred(&mut canvas, pen.bold(13), &number.to_string(), area, WHITE);
    canvas.finish()
}
