//! Whole networks against their authors' code, whose answers `reference.py` wrote.

use lea_core::{Image, Rect};
use lea_models::{Detector, Encoder, Model, ModelStore, Source};
use serde_json::Value;
use std::path::{Path, PathBuf};

fn with_model(folder: &Path, check: impl FnOnce(Model)) {
    let (store, source) = (tempfile::tempdir().unwrap(), Source::find(folder.to_str().unwrap(), None).unwrap());
    check(ModelStore::in_folder(store.path().into()).pull(&source, &mut |_| Ok(())).unwrap());
}

fn json(path: PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn check_encoder(folder: &Path) {
    let expected = json(folder.join("expected.json"));
    let (side, theirs): (i32, Vec<f32>) =
        serde_json::from_value(vec![expected["side"].clone(), expected["vector"].clone()].into()).unwrap();
    let pixel =
        |at: i32| [at % side * 2, at / side * 3, (at % side / 9 + at / side / 7) % 2 * 200].map(|shade| shade as u8);
    let picture = Image::from_rgb(side, side, (0..side * side).flat_map(pixel).collect());
    let largest = theirs.iter().fold(0.0, |largest, value| value.abs().max(largest));
    with_model(folder, |model| {
        let own = Encoder::load(&model).unwrap().encode_control(&picture);
        let worst = own
            .iter()
            .zip(&theirs)
            .map(|(own, theirs)| (f32::from(*own) - theirs / largest * 127.0).abs())
            .fold(0.0, f32::max);
        assert!(own.len() == theirs.len() && worst < 1.0, "{folder:?}: {worst}");
    });
}

#[test]
fn small_encoders_give_the_reference_vectors() {
    ["dinov2", "clip"].iter().for_each(|name| check_encoder(&Path::new("tests/samples").join(name)));
}

#[test]
#[ignore = "scripts/check-models makes its networks"]
fn whole_networks_give_the_reference_answers() {
    let all = PathBuf::from(std::env::var("LEA_NETWORKS").unwrap());
    check_encoder(&all.join("dinov2"));
    for folder in ["detr", "yolo", "owlv2", "grounding_dino"].map(|family| all.join(family)) {
        let picture = lea_vision::decode(&std::fs::read(folder.join("picture.png")).unwrap()).unwrap();
        let theirs: Vec<[f32; 5]> = serde_json::from_value(json(folder.join("boxes.json"))).unwrap();
        with_model(&folder, |model| {
            let found = Detector::load(&model).unwrap().detect(&picture, "Save").unwrap();
            let is_found = |[left, top, right, bottom, score]: &&[f32; 5]| {
                let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge.round() as i32);
                let bounds = Rect::from_edges(left, top, right, bottom).intersection(picture.bounds());
                bounds.is_empty()
                    || found.iter().any(|own| own.bounds.iou(bounds) > 0.9 && (own.score - score).abs() < 0.02)
            };
            let (same, labels) = (
                theirs.iter().filter(is_found).count(),
                found.iter().take(4).map(|own| &own.label).collect::<Vec<_>>(),
            );
            println!("{}: {same} of {} boxes, among {}: {labels:?}", model.name, theirs.len(), found.len());
            // A box at a threshold may fall on either side of it.
            assert!(same > 0 && same * 10 >= theirs.len().max(found.len()) * 9);
        });
    }
}
