//! `lea models`, and what a detector adds to `lea locate`.

use crate::user::{User, check_contains};
use lea_core::{Image, Point, Rect};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../lea-models/tests/samples");

/// It has `lab/small`, whose weights are published with `checksum`.
fn hub(checksum: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, file) = (format!("http://{}", listener.local_addr().unwrap()), |name: &str| {
        std::fs::read(format!("{SAMPLES}/dinov2/{name}")).unwrap()
    });
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let entry = |name: &str| json!({"type": "file", "path": name, "size": file(name).len()});
            let mut weights = entry("model.safetensors");
            weights["lfs"] = json!({"oid": checksum});
            let (status, body) = match head[0].split([' ', '?']).nth(1).unwrap() {
                "/api/models/lab/small" => {
                    (200, json!({"cardData": {"license": "apache-2.0"}}).to_string().into_bytes())
                }
                "/api/models/lab/small/tree/main" => {
                    (200, json!([entry("config.json"), weights]).to_string().into_bytes())
                }
                path => {
                    path.strip_prefix("/lab/small/resolve/main/").map_or((404, Vec::new()), |name| (200, file(name)))
                }
            };
            let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    url
}

#[test]
fn a_model_is_pulled_checked_listed_and_removed() {
    let user = User::new();
    let told = user.command("sha256sum", &[&format!("{SAMPLES}/dinov2/model.safetensors")]).output().unwrap().stdout;
    let (checksum, liar) = (String::from_utf8_lossy(&told[..64]).into_owned(), hub("0".repeat(64)));
    let pull = |name: &str, hub: &str| user.lea(&["models", "pull", name]).with("HF_ENDPOINT", hub);
    assert_eq!(pull("lab/small", &hub(checksum.clone())).json()["sha256"], checksum);
    pull("lab/small", &liar).fails(3, "bad_checksum");
    for name in ["lab/other", "../nowhere", "a/b/c"] {
        pull(name, &liar).fails(2, "unknown_model");
    }
    user.write("junk.onnx", "not a network");
    pull("junk.onnx", &liar).fails(2, "bad_model");
    pull("tmp", &liar).fails(2, "no_weights");
    let listed = user.lea(&["models", "list"]).json()["models"].take();
    assert_eq!(
        (&listed[0]["licence"], &listed[0]["in_use"], user.files_in("data/models").len()),
        (&json!("apache-2.0"), &json!(true), 1)
    );

    assert_eq!(user.diagnosis("model")["ok"], true);
    user.write("data/models/lab+small/model.safetensors", "cut");
    check_contains(user.diagnosis("model")["detail"].as_str().unwrap(), "checksum");
    user.lea(&["models", "remove", ".."]).fails(2, "unknown_model");
    user.lea(&["models", "remove", "lab/small"]).json();
    assert_eq!(user.lea(&["models", "list"]).json(), json!({"models": []}));
}

#[test]
fn a_detector_that_fails_gives_way_to_the_next_whose_box_is_only_proposed() {
    let (user, line) =
        (User::new(), lea_vision::decode(include_bytes!("../../src/commands/doctor/sample.png")).unwrap());
    let mut screen = Image::filled(400, 400, line.pixel(0, 0));
    screen.paste(&line, Point::new(120, 230));
    user.write("screen.png", lea_vision::encode_png(&screen));
    [Rect::new(188, 196, 24, 8), Rect::new(196, 188, 8, 24)]
        .into_iter()
        .for_each(|bar| screen.fill(bar, [200, 30, 30]));
    user.write("taught.png", lea_vision::encode_png(&screen));
    let locate = || user.lea(&["locate", "screen.png", "--taught", "taught.png", "--at", "200,200", "--json"]).end();
    assert!(!locate().stdout.contains("proposal"));

    for name in ["middle", "misshapen"] {
        user.lea(&["models", "pull", &format!("{SAMPLES}/{name}.onnx")]).json();
    }
    user.write("data/settings.toml", "[models]\ndetectors = ['misshapen', 'middle']");
    let ended = locate();
    let answer: serde_json::Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!(
        (ended.exit, &answer["proposal"]),
        (Some(3), &json!({"box": [175, 175, 50, 50], "by": "detector", "needs_yes": true}))
    );
    check_contains(&ended.stderr, "without the model « misshapen »");
}
