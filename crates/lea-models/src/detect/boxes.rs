//! From each family's outputs to boxes, with the thresholds that its authors use.

use super::pixels::Transform;
use crate::encoder::softmax;
use crate::store::Family;

const YOLO_SCORE: f32 = 0.25;
const YOLO_OVERLAP: f32 = 0.7;
const MOST: usize = 300;

#[derive(serde::Deserialize)]
pub(super) struct Output {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RawDetection {
    /// Left, top, right and bottom.
    pub edges: [f32; 4],
    pub class: usize,
    pub score: f32,
}

/// The best first. `phrases` gives, for each of Grounding DINO's tokens, the phrase that it belongs to.
pub(super) fn read(
    family: Family,
    outputs: &[Output],
    frame: &Transform,
    phrases: &[Option<usize>],
) -> Option<Vec<RawDetection>> {
    let mut found = match outputs {
        [output] if output.rows.min(output.columns) >= 5 || output.columns == 6 => yolo(output),
        [logits, boxes] if boxes.columns == 4 && boxes.rows == logits.rows && logits.columns > 0 => {
            let queries = logits.values.chunks(logits.columns).zip(boxes.values.chunks(4));
            queries.filter_map(|(logits, location)| query(family, logits, location, phrases)).collect()
        }
        _ => return None,
    };
    found.retain(|own| own.edges.iter().all(|edge| edge.is_finite()));
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found.truncate(MOST);
    for (side, edge) in found.iter_mut().flat_map(|own| own.edges.iter_mut().enumerate()) {
        *edge = (*edge - frame.margin[side % 2]) * frame.scale[side % 2];
    }
    Some(found)
}

fn query(family: Family, logits: &[f32], location: &[f32], phrases: &[Option<usize>]) -> Option<RawDetection> {
    let mut scores = logits.to_vec();
    if family == Family::Detr {
        softmax(&mut scores);
        // The last class is "nothing".
        scores.pop();
    } else {
        scores.iter_mut().for_each(|logit| *logit = 1.0 / (1.0 + (-*logit).exp()));
    }
    let (class, score) = best(&scores)?;
    let (least, class) = match family {
        Family::Detr => (0.5, class),
        Family::Owlv2 => (0.1, class),
        _ => {
            let words = phrases.iter().zip(&scores).filter_map(|(phrase, score)| Some(((*phrase)?, *score)));
            (0.25, words.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
        }
    };
    (score > least).then(|| RawDetection { edges: around(location), class, score })
}

/// Since version 8, a column for each box. Version 5 has a row, with its objectness; an end-to-end model gives 300
/// rows at most, which are final.
fn yolo(Output { rows, columns, values }: &Output) -> Vec<RawDetection> {
    let is_final = *columns == 6 && *rows <= MOST;
    let of_row = |row: &[f32]| {
        if is_final {
            return Some(RawDetection {
                edges: [row[0], row[1], row[2], row[3]],
                class: row[5] as usize,
                score: row[4],
            });
        }
        best(&row[5..]).map(|(class, score)| RawDetection { edges: around(row), class, score: score * row[4] })
    };
    let of_column = |at: usize| {
        let column: Vec<f32> = values.iter().skip(at).step_by(*columns).copied().collect();
        best(&column[4..]).map(|(class, score)| RawDetection { edges: around(&column), class, score })
    };
    let mut all: Vec<RawDetection> = match is_final || rows > columns {
        true => values.chunks(*columns).filter_map(of_row).collect(),
        false => (0..*columns).filter_map(of_column).collect(),
    };
    all.retain(|own| own.score > YOLO_SCORE);
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<RawDetection> = Vec::new();
    for own in all {
        let hides_it =
            |other: &RawDetection| other.class == own.class && overlap(other.edges, own.edges) > YOLO_OVERLAP;
        if kept.len() < MOST && (is_final || !kept.iter().any(hides_it)) {
            kept.push(own);
        }
    }
    kept
}

fn best(scores: &[f32]) -> Option<(usize, f32)> {
    scores.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}

/// From a centre and a size.
fn around(location: &[f32]) -> [f32; 4] {
    [
        location[0] - location[2] / 2.0,
        location[1] - location[3] / 2.0,
        location[0] + location[2] / 2.0,
        location[1] + location[3] / 2.0,
    ]
}

fn overlap(a: [f32; 4], b: [f32; 4]) -> f32 {
    let area = |[left, top, right, bottom]: [f32; 4]| (right - left).max(0.0) * (bottom - top).max(0.0);
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    shared / (area(a) + area(b) - shared)
}
