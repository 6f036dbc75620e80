//! Prints what the detector alone finds in each picture: `detect PICTURE…`, one line of JSON each.

use cpu_time::ThreadTime;
use lea_vision::{ControlDetector, ScreenParser, TrainedDetector, decode};

fn main() {
    for path in std::env::args().skip(1) {
        let image = decode(&std::fs::read(&path).expect("a file")).expect("a picture");
        let text_height = ScreenParser::default().look(&image).text_height;
        let start = ThreadTime::now();
        let found = TrainedDetector::default().detect(&image, text_height, &[]);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let entries: Vec<String> = (found.iter())
            .map(|each| {
                let (kind, area, is_on) = (each.kind, each.bounds, each.is_on == Some(true));
                let area = [area.x, area.y, area.width, area.height];
                format!(r#"{{"kind":"{kind:?}","box":{area:?},"confidence":{:.2},"on":{is_on}}}"#, each.confidence)
            })
            .collect();
        println!(r#"{{"ms":{milliseconds:.1},"found":[{}]}}"#, entries.join(","));
    }
}
