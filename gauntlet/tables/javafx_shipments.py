"""JavaFX: shipments in a TableView with the default look: centred headers, and stripes that run past the last column."""

import _tables as t
from desk import Desk

HELD_OUT = True
PACKAGES = ["openjfx", "default-jdk"]
WINDOW = "Outgoing shipments"
COLUMNS = {
    "Waybill": t.reference("WB{:07}", 481200),
    "Consignee": t.one_of(*t.FIRMS),
    "Town": t.one_of(*t.TOWNS),
    "Contents": t.one_of(*t.GOODS),
    "Parcels": t.integer(1, 18),
    "Shipped": t.sometimes(t.day("%d.%m.%Y"), 0.8),
    "Value": t.amount("{:,.2f}", negative=0.1),
}
ROWS = t.table(23, 104, COLUMNS, twins=(13, 48, 49, 91))
PROGRAM = """import java.nio.file.*; import javafx.application.Platform; import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Scene; import javafx.scene.control.*; import javafx.scene.layout.BorderPane; import javafx.stage.Stage;
class Shipments { public static void main(String[] words) throws Exception {
  var lines = Files.lines(Path.of("shipments.tsv")).map(line -> line.split("\\t", -1)).toList();
  Platform.startup(() -> {
    var table = new TableView<String[]>();
    for (var header : lines.get(0)) {
      int n = table.getColumns().size();
      var column = new TableColumn<String[], String>(header);
      column.setCellValueFactory(cell -> new SimpleStringProperty(cell.getValue()[n]));
      table.getColumns().add(column);
    }
    table.getItems().addAll(lines.subList(1, lines.size()));
    var tools = new ToolBar(new Button("New"), new Button("Print labels"), new Button("Refresh"));
    var stage = new Stage();
    stage.setTitle(words[0]);
    stage.setScene(new Scene(new BorderPane(table, tools, null, new Label(" Depot: Lille"), null), 940, 620));
    stage.show();
  });
}}"""
MODULES = ["--module-path", "/usr/share/openjfx/lib", "--add-modules", "javafx.controls"]


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "shipments.tsv", ROWS)
    (desk.folder / "Shipments.java").write_text(PROGRAM)
    desk.start("java", *MODULES, "Shipments.java", WINDOW)
