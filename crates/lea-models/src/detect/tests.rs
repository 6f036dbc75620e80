//! Each family's pictures and boxes, against those of its authors' code. `tests/reference.py` wrote them.

use super::*;

#[derive(serde::Deserialize)]
struct Case {
    family: Family,
    processor: serde_json::Value,
    size: [usize; 2],
    /// Every 53rd.
    pixels: Vec<f32>,
    outputs: Vec<Output>,
    boxes: Vec<[f32; 5]>,
}

#[test]
fn each_family_is_prepared_and_read_as_its_reference_does() {
    let pixel = |at: i32| [at % 100 * 2, at / 100 * 3, (at % 100 / 9 + at / 700) % 2 * 200].map(|shade| shade as u8);
    let picture = Image::from_rgb(100, 70, (0..7000).flat_map(pixel).collect());
    let cases: Vec<Case> = serde_json::from_str(include_str!("../../tests/samples/detectors.json")).unwrap();
    for Case { family, processor, size, pixels, outputs, boxes } in cases {
        let sizing = Sizing::of(family, None, &processor).unwrap();
        let prepared = pixels::prepare(family, sizing, family.default_normalisation(), &picture);
        let worst = prepared
            .values
            .iter()
            .step_by(53)
            .zip(&pixels)
            .map(|(own, theirs)| (own - theirs).abs())
            .fold(0.0, f32::max);
        assert!(prepared.size == size && worst < 0.03, "{family:?}: {:?}, {worst}", prepared.size);
        let found = boxes::read(family, &outputs, &prepared.frame, &[Some(0); 4]).unwrap();
        assert!(found.len() == boxes.len() && found.len() > 1, "{family:?}: {found:?}");
        for (own, theirs) in found.iter().zip(boxes) {
            let is_near = own.edges.iter().zip(theirs).all(|(own, theirs)| (own - theirs).abs() < 0.25);
            assert!(is_near && (own.score - theirs[4]).abs() < 1e-3, "{family:?}: {own:?}, {theirs:?}");
        }
    }
}

#[test]
fn any_output_gives_boxes_or_nothing() {
    let (mut random, frame) = (fastrand::Rng::with_seed(3), pixels::Transform { margin: [0.0; 2], scale: [1.0; 2] });
    for family in [Family::Yolo, Family::Detr, Family::Owlv2, Family::GroundingDino].into_iter().cycle().take(4000) {
        let (count, rows) = (random.usize(..3), random.usize(..9));
        let output = |_| {
            let columns = random.usize(..9);
            Output {
                rows,
                columns,
                values: (0..rows * columns)
                    .map(|_| [f32::NAN, -3.0, 0.9, 40.0, f32::INFINITY][random.usize(..5)])
                    .collect(),
            }
        };
        let found = boxes::read(family, &(0..count).map(output).collect::<Vec<_>>(), &frame, &[None, Some(0)]);
        assert!(found.iter().flatten().all(|own| own.score > 0.0 && own.edges.iter().all(|edge| edge.is_finite())));
    }
}

#[test]
fn a_label_gives_a_role() {
    let labels = python_names("{0: 'icon', 1: 'Radio button', 2: \"text field\", 3: 'cup'}");
    let role = |label: String| Detection { bounds: Rect::default(), label, score: 1.0 }.role();
    assert_eq!(labels.into_values().map(role).collect::<Vec<_>>(), [Role::Icon, Role::Radio, Role::Field, Role::Icon]);
}
