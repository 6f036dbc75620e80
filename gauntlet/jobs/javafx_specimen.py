"""JavaFX (English): book a specimen in at the laboratory's reception, in a dialog with a list, a date, a spinner, radio
buttons and a tick."""

from _common import put
from _web import must
from desk import Desk

PACKAGES = ["openjfx", "default-jdk"]
WINDOWS = ["Specimen reception"]
KEYS = ("patient", "number", "kind", "taken", "tubes", "priority", "details")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Harriet Cole", "H204417", "Urine", "08/03/2027", "2", "Urgent", "Fever since Friday."),
        (
            "Zoé D'Arcy",
            "H198302",
            "Blood",
            "15/03/2027",
            "4",
            "Routine",
            "Fasting; on warfarin, please copy the result to the GP's surgery.",
        ),
        ("Li Wei", "H310056", "Wound swab", "02/04/2027", "1", "Urgent", "Left heel"),
        ("Benedict Oyelaran-Price", "H077149", "Sputum", "29/03/2027", "3", "Routine", "Cough for 5 weeks, ex-smoker."),
    )
]
KINDS = ["Blood", "Sputum", "Stool", "Urine", "Wound swab"]
SOURCE = r"""import java.nio.file.*; import java.util.*; import javafx.application.*; import javafx.beans.property.*; import javafx.geometry.*;
import javafx.scene.*; import javafx.scene.control.*; import javafx.scene.layout.*; import javafx.stage.*;
public class Reception extends Application {
  final Path file = Path.of("specimens.tsv");
  final TableView<String[]> table = new TableView<>();
  final Label status = new Label("Ready");
  public void start(Stage stage) throws Exception {
    Locale.setDefault(Locale.UK);
    for (String title : List.of("Patient", "Hospital number", "Specimen", "Taken on", "Containers", "Priority")) {
      int n = table.getColumns().size(); var column = new TableColumn<String[], String>(title);
      column.setCellValueFactory(cell -> new SimpleStringProperty(cell.getValue()[n])); column.setPrefWidth(155); table.getColumns().add(column);
    }
    for (String line : Files.readAllLines(file)) table.getItems().add(line.split("\t"));
    var add = new Button("Book in…"); add.setOnAction(event -> bookIn(stage));
    stage.setScene(new Scene(new BorderPane(table, new ToolBar(add), null, status, null), 1000, 650));
    stage.setTitle("Specimen reception"); stage.show();
  }
  void bookIn(Stage owner) {
    TextField patient = new TextField(), number = new TextField();
    var kind = new ComboBox<String>(); kind.getItems().addAll("Blood", "Sputum", "Stool", "Urine", "Wound swab"); kind.setPromptText("Choose");
    var taken = new DatePicker(); var tubes = new Spinner<Integer>(1, 12, 1); tubes.setEditable(true);
    RadioButton routine = new RadioButton("Routine"), urgent = new RadioButton("Urgent");
    new ToggleGroup().getToggles().addAll(routine, urgent); routine.setSelected(true);
    var checked = new CheckBox("Label matches the request form"); var details = new TextArea(); details.setPrefSize(320, 80); details.setWrapText(true);
    var grid = new GridPane(); grid.setHgap(12); grid.setVgap(10); grid.setPadding(new Insets(16));
    String[] labels = {"Patient:", "Hospital number:", "Specimen:", "Taken on:", "Containers:", "Priority:", "", "Clinical details:"};
    Node[] fields = {patient, number, kind, taken, tubes, new HBox(16, routine, urgent), checked, details};
    for (int n = 0; n < fields.length; n++) grid.addRow(n, new Label(labels[n]), fields[n]);
    var dialog = new Dialog<ButtonType>(); dialog.initOwner(owner); dialog.setTitle("Book in a specimen");
    dialog.getDialogPane().setContent(grid); dialog.getDialogPane().getButtonTypes().addAll(ButtonType.OK, ButtonType.CANCEL);
    dialog.getDialogPane().lookupButton(ButtonType.OK).disableProperty().bind(patient.textProperty().isEmpty().or(kind.valueProperty().isNull()));
    if (dialog.showAndWait().orElse(null) != ButtonType.OK) return;
    String[] row = {patient.getText(), number.getText(), kind.getValue(), taken.getEditor().getText(), tubes.getValue().toString(),
      urgent.isSelected() ? "Urgent" : "Routine", details.getText().replace("\n", "\\n").replace("\t", "\\t"), "" + checked.isSelected()};
    try { Files.writeString(file, String.join("\t", row) + "\n", StandardOpenOption.APPEND); } catch (Exception error) { throw new RuntimeException(error); }
    table.getItems().add(row); status.setText("Specimen " + (5200 + table.getItems().size()) + " booked in");
  }
}"""
MODULES = ["--module-path", "/usr/share/openjfx/lib", "--add-modules", "javafx.controls"]


def serve(desk: Desk) -> None:
    put(desk.folder / "Reception.java", SOURCE)
    put(desk.folder / "specimens.tsv", "")
    must(desk, "javac", *MODULES, "Reception.java")


def start(desk: Desk) -> None:
    desk.start("java", *MODULES, "-Dprism.order=sw", f"-Duser.home={desk.folder}", "Reception")
    desk.place("Specimen reception", 20, 20, 1000, 650)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((62, 58))
    desk.window("Book in a specimen")
    desk.settle()
    desk.click((580, 210))
    desk.type(TAUGHT["patient"])
    desk.key("Tab")
    desk.type(TAUGHT["number"])
    desk.click((490, 282))
    desk.click((470, 307 + 24 * KINDS.index(TAUGHT["kind"])))
    desk.click((505, 318))
    desk.type(TAUGHT["taken"])
    desk.click((490, 354), times=2)
    desk.type(TAUGHT["tubes"])
    desk.click((524 if TAUGHT["priority"] == "Urgent" else 433, 386))
    desk.click((433, 414))
    desk.click((580, 470))
    desk.type(TAUGHT["details"])
    desk.click((706, 553))


def stored(values: dict) -> dict:
    return values | {"checked": "true"}


def saved(desk: Desk) -> list[dict]:
    lines = (desk.folder / "specimens.tsv").read_text().splitlines()
    return [dict(zip((*KEYS, "checked"), line.split("\t"), strict=True)) for line in lines]
