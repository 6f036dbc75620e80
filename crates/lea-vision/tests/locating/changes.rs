//! Reading only what changed gives what reading everything does.

use crate::look::{Look, Screen};
use lea_vision::ScreenParser;

#[test]
fn a_changed_screen_is_seen_the_same_with_old_eyes_as_with_new() {
    let (mut random, mut parser) = (fastrand::Rng::with_seed(1), ScreenParser::default());
    let words = ["", "Client", "FAC-1033", "Émile Zola", "12,50 €", "Save"];
    let mut rows = [(1, 2, false); 16];
    for _ in 0..25 {
        rows[random.usize(..16)] = (random.usize(..6), random.usize(..6), random.bool());
        let mut screen = Screen::new(Look::PLAIN, 30, 42);
        for (row, (label, caption, is_button)) in (1..).zip(rows) {
            screen.text(1.0, row as f32 * 2.4, words[label]);
            match is_button {
                true => screen.button(12.0, row as f32 * 2.4, 10.0, words[caption]),
                false => screen.text(12.0, row as f32 * 2.4, words[caption]),
            };
        }
        let image = screen.picture();
        let (seen, afresh) = (parser.look(&image), ScreenParser::default().look(&image));
        assert_eq!((&seen.lines, &seen.controls), (&afresh.lines, &afresh.controls));
    }
}
