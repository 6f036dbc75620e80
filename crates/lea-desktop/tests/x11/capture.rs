use crate::support::{PAD, Stage};
use lea_core::{Image, Rect};
use lea_desktop::{Window, WindowRole};
use lea_testkit::{Display, patience, wait_until};
use std::thread;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ColormapAlloc, ConnectionExt, CreateWindowAux, WindowClass};

const ORANGE: [u8; 3] = [255, 128, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn picture(stage: &Stage, window: &Window) -> Image {
    stage.desktop.capture(window).unwrap().unwrap()
}

/// The whole screen, as another program sees it.
fn screen(stage: &Stage) -> Image {
    let output = stage.display.command("import").args(["-silent", "-window", "root", "-depth", "8", "rgb:-"]).output();
    Image::from_rgb(1280, 900, output.unwrap().stdout)
}

fn wait_until_still(stage: &Stage) {
    wait_until("the screen to be still", || !stage.desktop.wait_for_change(Duration::from_millis(300)).unwrap());
}

#[test]
fn a_covered_window_is_captured_and_the_screen_stays_the_same() {
    let stage = Stage::new();
    let back = stage.place(&stage.launch("tk", "Back").window, 100, 100);
    let cover = stage.place(&stage.launch("qt", "Cover").window, 90, 90);
    let pad_of = |picture: Image| picture.pixel(PAD.x, PAD.y);
    let shown = |window: &Window| screen(&stage).crop(window.bounds);
    wait_until("the cover to be drawn", || pad_of(shown(&back)) != ORANGE);
    wait_until("the covered window's own picture", || pad_of(picture(&stage, &back)) == ORANGE);
    assert_ne!(pad_of(shown(&back)), ORANGE);
    wait_until("the cover to show as it is", || picture(&stage, &cover) == shown(&cover));

    stage.desktop.activate(back.id).unwrap();
    wait_until("the raised window to show as it is", || picture(&stage, &back) == shown(&back));
    let back = stage.place(&back, -250, 750);
    assert_eq!(pad_of(picture(&stage, &back)), ORANGE, "off the screen");
    let grown = Window { bounds: back.bounds.grown(5), ..back };
    assert_eq!(picture(&stage, &grown).bounds(), Rect::new(0, 0, 410, 310));
}

#[test]
fn the_first_picture_of_a_covered_window_holds_nothing_of_its_cover() {
    let stage = Stage::new();
    let hidden = ["gtk", "qt"].map(|toolkit| stage.place(&stage.launch(toolkit, toolkit).window, 100, 100));
    let cover = stage.place(&stage.launch("tk", "Cover").window, 100, 100);
    wait_until("the cover to be drawn", || screen(&stage).crop(cover.bounds).pixel(PAD.x, PAD.y) == ORANGE);
    for window in hidden {
        assert!(picture(&stage, &window).pixel(PAD.x, PAD.y).iter().all(|value| *value > 200), "{}", window.title);
    }
}

#[test]
fn other_depths_and_no_shared_memory_give_the_same_colours() {
    let check = |server_arguments: &[&str], depth: u8, pixel: u32, expected: [u8; 3]| {
        let stage = Stage::on(Display::start_bare(server_arguments));
        let (server, root) = (&stage.server, stage.root());
        let depths = &server.setup().roots[0].allowed_depths;
        let visual = depths.iter().find(|known| known.depth == depth).unwrap().visuals[0].visual_id;
        let (window, colours) = (server.generate_id().unwrap(), server.generate_id().unwrap());
        server.create_colormap(ColormapAlloc::NONE, colours, root, visual).unwrap();
        let options =
            CreateWindowAux::new().override_redirect(1).background_pixel(pixel).border_pixel(0).colormap(colours);
        server
            .create_window(depth, window, root, 9, 9, 33, 41, 2, WindowClass::INPUT_OUTPUT, visual, &options)
            .unwrap();
        server.map_window(window).unwrap().check().unwrap();
        let popup = stage.find("the popup", |window| window.role == WindowRole::Popup);
        assert_eq!(popup.bounds, Rect::new(11, 11, 33, 41));
        assert!(picture(&stage, &popup) == Image::filled(33, 41, expected), "{server_arguments:?} {depth}");
        server.destroy_window(window).unwrap().check().unwrap();
        assert_eq!(stage.desktop.capture(&popup), Ok(None));
    };
    check(&[], 32, 0xff10_2030, [0x10, 0x20, 0x30]);
    check(&["-extension", "MIT-SHM"], 24, 0x10_2030, [0x10, 0x20, 0x30]);
    check(&["-screen", "0", "640x480x16"], 16, 0xfc00, [255, 129, 0]);
}

#[test]
fn changes_wake_a_waiting_thread_and_nothing_else_does() {
    let stage = Stage::new();
    let (desktop, window) = (&stage.desktop, stage.launch("tk", "Form").window);
    picture(&stage, &window);
    wait_until("looking to change nothing", || {
        stage.desktop.move_pointer(window.bounds.origin() + PAD).unwrap();
        picture(&stage, &window);
        !desktop.wait_for_change(Duration::from_millis(300)).unwrap()
    });

    // Under a cover, drawing does not reach the screen.
    crate::windows::show(&stage, desktop.screen().unwrap(), WindowClass::INPUT_OUTPUT, true, None);
    wait_until_still(&stage);
    thread::scope(|scope| {
        let waiting = scope.spawn(|| desktop.wait_for_change(patience()));
        assert_eq!(picture(&stage, &window).pixel(PAD.x, PAD.y), ORANGE);
        stage.press("F3");
        assert_eq!(waiting.join().unwrap(), Ok(true));
    });
    wait_until("the new colour", || picture(&stage, &window).pixel(PAD.x, PAD.y) == BLUE);

    wait_until_still(&stage);
    stage.display.xdotool(&["set_window", "--name", "Form *", &window.id.0.to_string()]);
    assert_eq!(desktop.wait_for_change(patience()), Ok(true));
}
