"""Java Swing: expense claims in a JTable with the default look, its rows 16 pixels high."""

import _tables as t
from desk import Desk

PACKAGES = ["default-jdk"]
WINDOW = "Expense claims"
COLUMNS = {
    "Claim": t.reference("NF-26-{:03}", 101),
    "Employee": t.person,
    "Destination": t.sometimes(t.one_of(*t.TOWNS), 0.8),
    "Date": t.day("%d-%b-%Y"),
    "Nights": t.integer(0, 9),
    "Amount": t.amount("{:,.2f}"),
    "Status": t.one_of(*t.STATUSES),
}
ROWS = t.table(11, 113, COLUMNS, twins=(17, 40, 41, 88))
PROGRAM = """import java.nio.file.*; import java.util.Arrays; import javax.swing.*;
class Claims { public static void main(String[] words) throws Exception {
  var lines = Files.lines(Path.of("claims.tsv")).map(line -> line.split("\\t", -1)).toArray(String[][]::new);
  SwingUtilities.invokeLater(() -> {
    var table = new JTable(Arrays.copyOfRange(lines, 1, lines.length), lines[0]);
    table.getColumnModel().getColumn(1).setPreferredWidth(160);
    var buttons = new JPanel();
    for (var caption : new String[] {"New", "Approve", "Close"}) buttons.add(new JButton(caption));
    var frame = new JFrame(words[0]);
    frame.add(new JScrollPane(table));
    frame.add(buttons, "South");
    frame.setBounds(60, 60, 960, 600);
    frame.setVisible(true);
  });
}}"""


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "claims.tsv", ROWS)
    (desk.folder / "Claims.java").write_text(PROGRAM)
    desk.start("java", "Claims.java", WINDOW)
