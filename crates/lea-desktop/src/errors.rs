//! The reasons for which any platform sends nothing.

use lea_core::{Code, Error, Point, msg};

/// Only the code point is named: the character is invisible.
pub fn control_character(character: char) -> Error {
    let code = u32::from(character);
    Error::bad_input(
        Code::Untypable,
        msg!(
            "The text holds the control character U+{code:04X}, which cannot be typed.",
            "Le texte contient le caractère de contrôle U+{code:04X}, qui ne peut pas être tapé."
        ),
        msg!("Remove it from the value.", "Retirez-le de la valeur."),
    )
}

pub fn busy() -> Error {
    Error::bad_input(
        Code::Busy,
        msg!(
            "Another Léa is using this display's pointer and keyboard.",
            "Une autre Léa utilise le pointeur et le clavier de cet affichage."
        ),
        msg!(
            "Wait for it to finish, or stop it, then try again.",
            "Attendez qu'elle finisse ou arrêtez-la, puis réessayez."
        ),
    )
}

pub fn input_held() -> Error {
    Error::stopped(
        Code::InputHeld,
        msg!(
            "Someone is pressing a key or a mouse button.",
            "Quelqu'un appuie sur une touche ou un bouton de la souris."
        ),
        msg!(
            "Let go of the keyboard and the mouse, then try again.",
            "Lâchez le clavier et la souris, puis réessayez."
        ),
    )
}

pub fn off_screen(Point { x, y }: Point) -> Error {
    Error::stopped(
        Code::OffScreen,
        msg!("The point {x},{y} is outside the screen.", "Le point {x},{y} est hors de l'écran."),
        msg!(
            "Move the whole window onto the screen, then try again.",
            "Ramenez toute la fenêtre à l'écran, puis réessayez."
        ),
    )
}

pub fn not_posted() -> Error {
    Error::stopped(
        Code::WindowGone,
        msg!("The window closed or moved before the input left.", "La fenêtre a disparu ou bougé avant l'envoi."),
        msg!("Check the window, then try again.", "Vérifiez la fenêtre, puis réessayez."),
    )
}

pub fn no_remote_key(character: impl std::fmt::Display) -> Error {
    Error::bad_input(
        Code::Untypable,
        msg!(
            "« {character} » cannot be sent to a remote desktop: no key or accent of this keyboard layout gives it.",
            "« {character} » ne peut pas être envoyé à un bureau distant : aucune touche ni aucun accent de ce clavier ne le donne."
        ),
        msg!(
            "Write the value without it, or give both computers a layout that has it.",
            "Écrivez la valeur sans lui, ou donnez aux deux ordinateurs une disposition qui l'offre."
        ),
    )
}
