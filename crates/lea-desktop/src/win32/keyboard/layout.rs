//! What each key of a layout gives. It is asked once, with a flag that leaves a pending accent alone, so that Léa
//! never translates a key while the person is typing it.

use super::PhysicalKey;
use crate::win32::windows::Handle;
use std::collections::HashMap;
use std::sync::Arc;
use unicode_normalization::char::compose;
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyboardLayout, GetKeyboardLayoutList, HKL, MAPVK_VK_TO_VSC, MapVirtualKeyExW, ToUnicodeEx, VIRTUAL_KEY,
    VK_CAPITAL, VK_CONTROL, VK_F1, VK_MENU, VK_SHIFT, VK_SPACE,
};

/// Since Windows 10 version 1607.
const KEEP_STATE: u32 = 1 << 2;
/// What a dead key shows alone, and the mark that it puts on a letter.
const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("´'", '\u{301}'),
    ("^", '\u{302}'),
    ("~", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨\"", '\u{308}'),
    ("°˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
    ("˛", '\u{328}'),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub shift: bool,
    pub alt_gr: bool,
    pub caps_lock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOutput {
    Plain(char),
    Dead(char),
}

#[derive(Default)]
pub struct Layout {
    pub language: u16,
    /// Those with the fewest modifiers first.
    pub(super) signs: Vec<(PhysicalKey, Level, KeyOutput)>,
    pub(super) scans: HashMap<u16, u16>,
}

#[derive(Default)]
pub struct Layouts(HashMap<usize, Arc<Layout>>);

impl Layouts {
    /// Reads every installed layout now, before anyone types.
    pub fn installed() -> Self {
        let (mut layouts, mut handles) = (Self::default(), [HKL::default(); 32]);
        // SAFETY: the slice carries its length.
        let count = unsafe { GetKeyboardLayoutList(Some(&mut handles)) };
        handles.into_iter().take(count.max(0) as usize).for_each(|handle| drop(layouts.get(handle)));
        layouts
    }

    /// Each thread may have its own. A console does not tell, and is taken to have Léa's.
    pub fn of(&mut self, window: Option<Handle>) -> Arc<Layout> {
        // SAFETY: it takes plain values.
        let [theirs, own] =
            [window.map_or(0, Handle::keyboard_thread), 0].map(|thread| unsafe { GetKeyboardLayout(thread) });
        self.get(if theirs.is_invalid() { own } else { theirs })
    }

    fn get(&mut self, handle: HKL) -> Arc<Layout> {
        if let Some(known) = self.0.get(&(handle.0 as usize)) {
            return known.clone();
        }
        // An accent that is pending would be put on every answer.
        let is_clear = || {
            translate(handle, PhysicalKey { code: VK_SPACE, scan: 0x39 }, Level::default())
                == Some(KeyOutput::Plain(' '))
        };
        let (was_clear, layout) = (is_clear(), Arc::new(Layout::read(handle)));
        if was_clear && is_clear() {
            self.0.insert(handle.0 as usize, layout.clone());
        }
        layout
    }
}

impl Layout {
    fn read(handle: HKL) -> Self {
        // SAFETY: it takes plain values.
        let scan = |code: u16| unsafe { MapVirtualKeyExW(code.into(), MAPVK_VK_TO_VSC, Some(handle)) } as u16;
        let scans: HashMap<u16, u16> = (VK_SPACE.0..0xff).map(|code| (code, scan(code))).collect();
        let levels = (0..8).map(|bits| Level { shift: bits & 2 != 0, alt_gr: bits & 4 != 0, caps_lock: bits & 1 != 0 });
        let codes = (VK_SPACE.0..VK_F1.0).chain(0x92..=0xe6);
        let keys: Vec<PhysicalKey> =
            codes.map(|code| PhysicalKey { code: VIRTUAL_KEY(code), scan: scans[&code] }).collect();
        let at = |level| keys.iter().filter_map(move |key| Some((*key, level, translate(handle, *key, level)?)));
        Self { language: handle.0 as usize as u16, signs: levels.flat_map(at).collect(), scans }
    }

    pub(super) fn sign(&self, code: VIRTUAL_KEY, level: Level) -> Option<KeyOutput> {
        self.signs.iter().find(|(key, own, _)| key.code == code && *own == level).map(|(.., sign)| *sign)
    }

    /// What a dead key makes of the next character. Western layouts accent only the letters of Latin-1.
    pub(super) fn accented(&self, accent: char, next: char) -> Option<char> {
        let is_eastern = |letter: char| ('\u{100}'..='\u{24f}').contains(&letter) && !"œŒŸ".contains(letter);
        let has_eastern =
            || self.signs.iter().any(|(.., sign)| matches!(sign, KeyOutput::Plain(letter) if is_eastern(*letter)));
        let mark = match (accent, next) {
            (_, ' ') => return Some(accent),
            ('\'', 'c' | 'C') => '\u{327}',
            _ => ACCENTS.iter().find(|(alone, _)| alone.contains(accent))?.1,
        };
        compose(next, mark).filter(|letter| *letter <= '\u{ff}' || has_eastern())
    }
}

fn translate(handle: HKL, key: PhysicalKey, level: Level) -> Option<KeyOutput> {
    let (mut state, mut units) = ([0; 256], [0; 8]);
    for (code, is_down) in [(VK_SHIFT, level.shift), (VK_CONTROL, level.alt_gr), (VK_MENU, level.alt_gr)] {
        state[usize::from(code.0)] = u8::from(is_down) << 7;
    }
    state[usize::from(VK_CAPITAL.0)] = level.caps_lock.into();
    // SAFETY: both buffers carry their lengths.
    let count =
        unsafe { ToUnicodeEx(key.code.0.into(), key.scan.into(), &state, &mut units, KEEP_STATE, Some(handle)) };
    let character = char::from_u32(units[0].into()).filter(|character| !character.is_control())?;
    match count {
        ..=-1 => Some(KeyOutput::Dead(character)),
        1 => Some(KeyOutput::Plain(character)),
        _ => None,
    }
}
