"""Eclipse SWT (French): record a delivery of medical gas in a dialog with two tabs, with a list, a spinner, radio
buttons and a tick."""

from _common import FRENCH, make_french, put
from _web import must
from desk import Desk

PACKAGES = ["libswt-gtk-4-java", "libswt-cairo-gtk-4-jni", "default-jdk", "locales"]
WINDOWS = ["Gaz médicaux"]
KEYS = ("bon", "gaz", "bouteilles", "taille", "lot", "observations")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("BL-58214", "Air médical", "12", "B15", "AM2704", "Déposées au local nord."),
        (
            "BL-58377",
            "Protoxyde d'azote",
            "4",
            "B50",
            "PA-0931",
            "Un chapeau fêlé : bouteille mise à l'écart, fournisseur prévenu.",
        ),
        ("BL-59002", "Oxygène", "36", "B5", "OX27118", "Livrées à 7 h 30"),
        ("BL-59140/2", "MEOPA", "8", "B15", "M4410", "Reliquat d'une commande de février."),
    )
]
GAZ = ["Air médical", "Azote", "MEOPA", "Oxygène", "Protoxyde d'azote"]
TAILLES = ["B5", "B15", "B50"]
SOURCE = r"""import java.nio.file.*; import java.util.Arrays; import org.eclipse.swt.SWT; import org.eclipse.swt.layout.*; import org.eclipse.swt.widgets.*;
public class Gaz {
  static final Path FILE = Path.of("livraisons.tsv");
  public static void main(String[] words) throws Exception {
    var display = new Display(); var shell = new Shell(display); shell.setText("Gaz médicaux"); shell.setLayout(new GridLayout());
    var add = new ToolItem(new ToolBar(shell, SWT.FLAT), SWT.PUSH); add.setText("Nouvelle livraison");
    var table = new Table(shell, SWT.BORDER); table.setHeaderVisible(true); table.setLayoutData(new GridData(GridData.FILL_BOTH));
    for (String title : "Bon,Gaz,Bouteilles,Taille,Lot".split(",")) { var column = new TableColumn(table, 0); column.setText(title); column.setWidth(180); }
    for (String line : Files.readAllLines(FILE)) new TableItem(table, 0).setText(line.split("\t"));
    add.addListener(SWT.Selection, event -> edit(shell, table));
    shell.setSize(1000, 650); shell.open();
    while (!shell.isDisposed()) if (!display.readAndDispatch()) display.sleep();
  }
  static Composite tab(TabFolder tabs, String title) {
    var page = new Composite(tabs, 0); var layout = new GridLayout(2, false); layout.marginWidth = layout.marginHeight = 12; page.setLayout(layout);
    var item = new TabItem(tabs, 0); item.setText(title); item.setControl(page); return page;
  }
  static Composite label(Composite page, String text) { new Label(page, 0).setText(text); return page; }
  static Button button(Composite parent, int style, String text) { var button = new Button(parent, style); button.setText(text); return button; }
  static void edit(Shell owner, Table table) {
    var box = new Shell(owner, SWT.DIALOG_TRIM | SWT.APPLICATION_MODAL); box.setText("Livraison"); box.setLayout(new GridLayout());
    var tabs = new TabFolder(box, 0); Composite first = tab(tabs, "Livraison"), second = tab(tabs, "Contrôle");
    var bon = new Text(label(first, "Bon de livraison :"), SWT.BORDER); bon.setLayoutData(new GridData(260, -1));
    var gaz = new Combo(label(first, "Gaz :"), SWT.READ_ONLY); gaz.setItems("Air médical", "Azote", "MEOPA", "Oxygène", "Protoxyde d'azote");
    var nombre = new Spinner(label(first, "Bouteilles :"), SWT.BORDER); nombre.setValues(1, 1, 200, 0, 1, 10);
    var row = new Composite(label(first, "Taille :"), 0); row.setLayout(new RowLayout());
    Button[] tailles = {button(row, SWT.RADIO, "B5"), button(row, SWT.RADIO, "B15"), button(row, SWT.RADIO, "B50")}; tailles[0].setSelection(true);
    var lot = new Text(label(second, "N° de lot :"), SWT.BORDER); lot.setLayoutData(new GridData(160, -1));
    var scelles = button(label(second, ""), SWT.CHECK, "Scellés vérifiés");
    var notes = new Text(label(second, "Observations :"), SWT.BORDER | SWT.MULTI | SWT.WRAP); notes.setLayoutData(new GridData(320, 80));
    var bar = new Composite(box, 0); bar.setLayout(new RowLayout()); bar.setLayoutData(new GridData(GridData.HORIZONTAL_ALIGN_END));
    button(bar, SWT.PUSH, "Annuler").addListener(SWT.Selection, event -> box.close());
    button(bar, SWT.PUSH, "Enregistrer").addListener(SWT.Selection, event -> {
      if (bon.getText().isEmpty() || gaz.getSelectionIndex() < 0) { var alert = new MessageBox(box, SWT.ICON_ERROR); alert.setMessage("Le bon et le gaz sont obligatoires."); alert.open(); return; }
      String[] line = {bon.getText(), gaz.getText(), nombre.getText(), Arrays.stream(tailles).filter(Button::getSelection).findFirst().get().getText(),
        lot.getText(), notes.getText().replace("\n", "\\n").replace("\t", "\\t"), "" + scelles.getSelection()};
      try { Files.writeString(FILE, String.join("\t", line) + "\n", StandardOpenOption.APPEND); } catch (Exception error) { throw new RuntimeException(error); }
      new TableItem(table, 0).setText(line); box.close();
    });
    box.pack(); box.setLocation(260, 160); box.open();
  }
}"""
CLASSES = ["-cp", "/usr/share/java/swt4.jar:."]
prepare = make_french


def serve(desk: Desk) -> None:
    put(desk.folder / "Gaz.java", SOURCE)
    put(desk.folder / "livraisons.tsv", "")
    must(desk, "javac", *CLASSES, "Gaz.java")


def start(desk: Desk) -> None:
    desk.start("java", *CLASSES, f"-Duser.home={desk.folder}", "Gaz", env=FRENCH)
    desk.place("^Gaz m", 20, 20, 1000, 650)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((90, 62))
    desk.window("^Livraison")
    desk.settle()
    desk.click((530, 249))
    desk.type(TAUGHT["bon"])
    desk.click((475, 287))
    desk.click((460, 317 + 29 * GAZ.index(TAUGHT["gaz"])))
    desk.click((420, 327), times=2)
    desk.type(TAUGHT["bouteilles"])
    desk.click(((412, 456, 508)[TAILLES.index(TAUGHT["taille"])], 361))
    desk.click((388, 203))
    desk.click((465, 249))
    desk.type(TAUGHT["lot"])
    desk.click((390, 278))
    desk.click((530, 332))
    desk.type(TAUGHT["observations"])
    desk.click((670, 411))


def stored(values: dict) -> dict:
    return values | {"scelles": "true"}


def saved(desk: Desk) -> list[dict]:
    lines = (desk.folder / "livraisons.tsv").read_text().splitlines()
    return [dict(zip((*KEYS, "scelles"), line.split("\t"), strict=True)) for line in lines]
