//! Rings around controls, and their numbers.

use crate::Tone;
use crate::canvas::Canvas;
use crate::painter::Painter;
use crate::theme::WHITE;
use lea_core::Rect;
use lea_desktop::Layer;

/// How far a ring reaches from its control.
pub const OUTSET: i32 = 6;
const RADIUS: i32 = 8;
const NUMBER_SIZE: i32 = 22;

/// Four strips, so that a large ring costs little and no window lies over the control.
pub fn paint(painter: &Painter, control: Rect, tone: Tone) -> Vec<Layer> {
    let (outer, radius, depth) = (control.grown(painter.px(OUTSET)), painter.px(RADIUS), painter.px(OUTSET));
    let strips = [
        Rect { height: depth, ..outer },
        Rect { y: control.bottom(), height: depth, ..outer },
        Rect { x: outer.x, width: depth, ..control },
        Rect { x: control.right(), width: depth, ..control },
    ];
    let paint = |strip: Rect| {
        let (mut canvas, halo) = (Canvas::new(strip), painter.px(1));
        // The white edges show it on any colour.
        canvas.stroke(outer, radius, painter.px(3) + halo * 2, WHITE);
        canvas.stroke(outer.grown(-halo), radius - halo, painter.px(3), tone.paint());
        canvas.finish()
    };
    let reach = painter.screen.grown(painter.screen.width);
    strips.into_iter().map(|strip| strip.intersection(reach)).filter(|strip| !strip.is_empty()).map(paint).collect()
}

/// On the ring's first corner.
pub fn number_area(painter: &Painter, control: Rect) -> Rect {
    let (size, corner) =
        (painter.px(NUMBER_SIZE), control.grown(painter.px(OUTSET) + painter.px(NUMBER_SIZE) / 2 - painter.px(2)));
    let area = Rect::new(corner.x, corner.y, size, size);
    if control.overlaps(painter.screen) { crate::placement::kept_in(area, painter.screen) } else { area }
}

pub fn paint_number(painter: &Painter, control: Rect, number: usize, tone: Tone) -> Layer {
    let area = number_area(painter, control);
    let mut canvas = Canvas::new(area);
    painter.panel(&mut canvas, area, NUMBER_SIZE / 2, tone.paint(), WHITE);
    painter.centred(&mut canvas, painter.bold(13), &number.to_string(), area, WHITE);
    canvas.finish()
}
