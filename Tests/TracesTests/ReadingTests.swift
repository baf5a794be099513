import Testing
import Traces

@Suite struct ReadingTests {
    @Test(arguments: [
        "time_s;rssi_dbm;tx_power_dbm\n0,5;-60;-8\n2,25;-70;\n",
        "time_s\trssi_dbm\ttx_power_dbm\r0.5\t-60\t-8\r2.25\t-70",
        "\u{FEFF}Time (s),RSSI_dBm,TX power dBm\r\n0.5,-60,-8\r\n\r\n,,\r\n2.25,-70,\r\n",
        "Kitchen; Tuesday\n\nnote,tx_power_dbm,rssi_dbm,time_s\n\"two,\nlines\",-8,\"-60,0\",\"0,5\"\n,,-70,\"2,25\"\n",
        "time_s,rssi_dbm,tx_power_dbm\n1700000000.5,-60,-8\n1700000002.25,-70,\n",
    ])
    func aFileSavedAnotherWayGivesTheSameAnswer(text: String) throws {
        #expect(try replay(text) == replay("time_s,rssi_dbm,tx_power_dbm\n0.5,-60,-8\n2.25,-70,\n"))
    }

    @Test(arguments: [
        ("", "it is empty"),
        ("when,level\n1,-60\n", "no header row names time_s and rssi_dbm"),
        ("time_s,rssi_dbm\n", "no readings"),
        ("time_s,rssi_dbm,RSSI_dBm\n", "line 1: two columns are called rssi_dbm"),
        ("time_s,rssi_dbm,txpower\n", "call it tx_power_dbm"),
        ("time_s,rssi_dbm\r\n\r\n1,loud\r\n", "line 3: rssi_dbm is \"loud\""),
        ("time_s,rssi_dbm\n1,60\n", "expected -128 to 20"),
        ("time_s,rssi_dbm\nnan,-60\n", "not a plain number"),
        ("time_s,rssi_dbm\n2,-60\n1,-60\n", "line 3: time_s is \"1\"; the row above is later"),
        ("time_s,rssi_dbm\n0,-60\n1e9,-60\n", "7 days at most"),
        ("time_s,rssi_dbm\n1700000000000,-60\n", "Unix time in seconds"),
        ("time_s,rssi_dbm,tx_power_dbm\n0,5,-60,\n", "decimal commas"),
        ("time_s,rssi_dbm,tx_power_dbm\n0,500,-60,\n", "decimal commas"),
        ("time_s;rssi_dbm\n999.5;-60\n1,000;-60\n", "another decimal mark"),
        ("time_s,rssi_dbm\n1,\"-60\n2,-60\n", "line 2: a quotation mark is never closed"),
    ])
    func aFaultIsNamed(text: String, message: String) {
        let error = #expect(throws: TraceError.self) { try replay(text) }
        #expect(error?.description.contains(message) == true, "\(error?.description ?? "")")
    }

    @Test func aMessageCannotDriveTheTerminal() {
        let error = #expect(throws: TraceError.self) { try replay("time_s,rssi_dbm\n1,\u{1B}[2J\n") }
        #expect(error?.description.contains("\u{1B}") == false)
    }

    @Test func aMissingFileIsNamed() {
        let error = #expect(throws: TraceError.self) { try Trace(contentsOf: "no-such-trace.csv") }
        #expect(error?.description == "no-such-trace.csv: No such file or directory")
    }
}
