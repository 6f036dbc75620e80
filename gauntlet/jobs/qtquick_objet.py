"""Qt Quick Controls (Material style, French): put a patient's belongings in the hospital's safe, in a form with a list,
a spin box, radio buttons and a switch."""

from _common import put, query
from desk import Desk

PACKAGES = [
    "qmlscene",
    "qml-module-qtquick2",
    "qml-module-qtquick-controls2",
    "qml-module-qtquick-layouts",
    "qml-module-qtquick-window2",
    "qml-module-qtquick-localstorage",
    "libqt5sql5-sqlite",
]
WINDOWS = ["Dépôts au coffre"]
KEYS = ("patient", "sejour", "nature", "valeur", "deposant", "description")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Odette Marchal", "2704418", "Bijoux", "350", "Un proche", "Alliance en or et chaîne."),
        (
            "René L'Écuyer",
            "2705093",
            "Espèces",
            "85",
            "Le patient",
            "Trois billets et de la monnaie, dans une enveloppe fermée.",
        ),
        ("Fatou N'Diaye", "2703361", "Téléphone", "1200", "Un soignant", "Écran fêlé à l'arrivée."),
        ("Éloïse Vasseur-Petit", "2706720", "Papiers", "20", "Un proche", "Carte d'identité, carte Vitale"),
    )
]
NATURES = ["Bijoux", "Clés", "Espèces", "Papiers", "Téléphone"]
DEPOSANTS = ["Le patient", "Un proche", "Un soignant"]
SOURCE = """import QtQuick 2.15; import QtQuick.Controls 2.15; import QtQuick.Layouts 1.15; import QtQuick.LocalStorage 2.15
ApplicationWindow {
  title: "Dépôts au coffre"; visible: true; width: 900; height: 700
  property var base: LocalStorage.openDatabaseSync("coffre", "1", "", 1e6)
  function lire() { base.transaction(tx => {
    tx.executeSql("create table if not exists depot (patient, sejour, nature, valeur, deposant, description, recu)");
    const rows = tx.executeSql("select rowid, * from depot").rows; depots.clear();
    for (let n = 0; n < rows.length; n++) depots.append({ligne: `N° ${700 + rows[n].rowid}   ${rows[n].patient}   ${rows[n].nature}`}); }); }
  Component.onCompleted: lire()
  ListModel { id: depots }
  header: ToolBar { RowLayout { anchors.fill: parent; anchors.leftMargin: 16
    Label { text: pile.depth > 1 ? "Nouveau dépôt" : "Dépôts en cours"; font.pixelSize: 20; Layout.fillWidth: true }
    ToolButton { text: pile.depth > 1 ? "Annuler" : "Ajouter"; onClicked: pile.depth > 1 ? pile.pop() : pile.push(fiche) } } }
  StackView { id: pile; anchors.fill: parent; initialItem: ListView { model: depots; delegate: ItemDelegate { text: ligne; width: 900 } } }
  Component { id: fiche; Pane { padding: 30
    ButtonGroup { id: deposant; buttons: choix.children }
    GridLayout { columns: 2; columnSpacing: 30; rowSpacing: 12; width: 760
      Label { text: "Patient" } TextField { id: patient; selectByMouse: true; Layout.fillWidth: true }
      Label { text: "N° de séjour" } TextField { id: sejour; selectByMouse: true; Layout.preferredWidth: 220 }
      Label { text: "Nature" } ComboBox { id: nature; model: ["Bijoux", "Clés", "Espèces", "Papiers", "Téléphone"]; currentIndex: -1; Layout.preferredWidth: 220 }
      Label { text: "Valeur estimée (€)" } SpinBox { id: valeur; to: 99999; editable: true; textFromValue: value => String(value); Layout.preferredWidth: 220 }
      Label { text: "Remis par" } Row { id: choix; RadioButton { text: "Le patient"; checked: true } RadioButton { text: "Un proche" } RadioButton { text: "Un soignant" } }
      Label { text: "Description" } TextArea { id: description; selectByMouse: true; wrapMode: Text.Wrap; Layout.fillWidth: true; Layout.preferredHeight: 80 }
      Item { width: 1 } Switch { id: recu; text: "Reçu remis" }
      Item { width: 1 } Button { text: "Enregistrer"; highlighted: true; enabled: patient.text && nature.currentIndex >= 0; onClicked: {
        base.transaction(tx => tx.executeSql("insert into depot values (?, ?, ?, ?, ?, ?, ?)",
          [patient.text, sejour.text, nature.currentText, String(valeur.value), deposant.checkedButton.text, description.text, recu.checked ? "oui" : "non"]));
        lire(); pile.pop(); } } } } }
}"""


def serve(desk: Desk) -> None:
    put(desk.folder / "coffre.qml", SOURCE)


def start(desk: Desk) -> None:
    desk.start("/usr/lib/qt5/bin/qmlscene", "coffre.qml", env={"QT_QUICK_CONTROLS_STYLE": "Material"})
    desk.place("au coffre", 20, 20, 900, 700)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((878, 44))
    desk.click((450, 116))
    desk.type(TAUGHT["patient"])
    desk.key("Tab")
    desk.type(TAUGHT["sejour"])
    desk.click((320, 232))
    desk.click((280, 236 + 48 * NATURES.index(TAUGHT["nature"])))
    desk.click((319, 289))
    desk.key("ctrl+a")
    desk.type(TAUGHT["valeur"])
    desk.click((227 + 115 * DEPOSANTS.index(TAUGHT["deposant"]), 352))
    desk.click((450, 420))
    desk.type(TAUGHT["description"])
    desk.click((236, 503))
    desk.click((266, 563))


def stored(values: dict) -> dict:
    return values | {"recu": "oui"}


def saved(desk: Desk) -> list[dict]:
    return query(next((desk.folder / ".local/share").rglob("*.sqlite")), "select * from depot order by rowid")
