//! The colours, which are those of the console.

use lea_core::Rgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Calm,
    Offer,
    Acting,
    Warning,
    Paused,
}

#[derive(Clone, Copy)]
pub struct Theme {
    is_dark: bool,
    pub background: Rgb,
    pub surface: Rgb,
    pub edge: Rgb,
    pub text: Rgb,
    pub muted: Rgb,
}

pub const WHITE: Rgb = [255; 3];

impl Theme {
    pub fn of(is_dark: bool) -> Self {
        let [background, surface, edge, text, muted] = if is_dark {
            [0x1b1a23, 0x2e2c3a, 0x5a576e, 0xedecf4, 0xa5a1b8].map(rgb)
        } else {
            [0xffffff, 0xf2f1f7, 0xbcb8cc, 0x1c1a27, 0x656178].map(rgb)
        };
        Self { is_dark, background, surface, edge, text, muted }
    }

    /// For words on the background.
    pub fn text_colour(&self, tone: Tone) -> Rgb {
        let (light, dark) = match tone {
            Tone::Calm => (0x12693f, 0x6fdba4),
            Tone::Offer => (0x5b34c4, 0xb49cff),
            Tone::Acting => (0x1558b0, 0x8ab8ff),
            Tone::Warning => (0x85500a, 0xf5c56b),
            Tone::Paused => return self.muted,
        };
        rgb(if self.is_dark { dark } else { light })
    }
}

impl Tone {
    /// For rings and dots. It is the same in both themes, since an application's own colours are unknown.
    pub(crate) fn paint(self) -> Rgb {
        rgb(match self {
            Tone::Calm => 0x249a66,
            Tone::Offer => 0x7350dc,
            Tone::Acting => 0x2577e3,
            Tone::Warning => 0xd9860b,
            Tone::Paused => 0x858199,
        })
    }
}

fn rgb(code: u32) -> Rgb {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}
