/// One job as the demo plays it: what the user's laptop runs, and what the others do.
struct Scene {
    struct Other {
        let name: String
        var preparation: [[String]] = []
        var command: [String] = []
        var firstLine: String?
        /// Typed in turn, round and round.
        var lines: [String] = []
    }

    /// Stands for the roster's path in a command.
    static let rosterFile = "ROSTER"

    let name: String
    var hasOffice = false
    var listsIDs = true
    var others: [Other] = []
    var preparation: [[String]] = []
    let command: [String]
    var sequel: [String]?

    static let watch = Scene(name: "watch", hasOffice: true, preparation: [["start"]], command: ["watch"])

    static let all = [
        watch,
        Scene(
            name: "friend",
            others: [
                Other(
                    name: "next desk", preparation: [["start", "--friends"]],
                    command: ["friend", "add", "--as", "you"], firstLine: "y")
            ],
            preparation: [["start", "--friends"]], command: ["friend", "add"], sequel: ["watch"]),
        Scene(name: "beacons", hasOffice: true, command: ["beacons"]),
        Scene(
            name: "places", hasOffice: true,
            preparation: [
                ["start", "--friends"],
                ["place", "add", "Office", Office.beacon.description, "--visibility", "everyone"],
            ],
            command: ["watch"]),
        Scene(name: "board", hasOffice: true, preparation: [["start"]], command: ["board", "--roster", rosterFile]),
        Scene(name: "enrol", listsIDs: false, others: students, command: ["roster", "enrol", rosterFile]),
        Scene(
            name: "attendance", others: students,
            command: ["attendance", "--roster", rosterFile, "--for", "20s", "--output", "-"]),
        Scene(
            name: "chat",
            others: [
                Other(
                    name: "next desk", command: ["chat", "--host", "Table 4"],
                    lines: ["Welcome to table 4.", "There is cake by the window."]),
                Other(name: "window desk", command: ["chat"], lines: ["Hello!", "Going fast, too."]),
            ], command: ["chat"]),
        Scene(
            name: "toss", others: (1...4).map { Other(name: "guest \($0)", command: ["toss"]) },
            command: ["toss", "--host"]),
        Scene(
            name: "catch", others: [Other(name: "host", command: ["toss", "--host"], lines: [""])], command: ["toss"]),
    ]

    /// The last stays away.
    private static let students = (1...4).map { Other(name: "Seat \($0)", command: $0 < 4 ? ["checkin"] : []) }

    func roster(of people: [(name: String, id: String)]) -> String {
        let rows = people.map { name, id in
            "\(name),\(name.lowercased().filter { $0 != " " })@example.org,\(listsIDs ? id : "")\n"
        }
        return "name,email,id\n" + rows.joined()
    }
}
