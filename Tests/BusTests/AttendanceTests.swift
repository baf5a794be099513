import Linux
import Nigh
import Testing

@Suite struct AttendanceTests {
    @Test func fromAListOfNamesToARollThatSurvivesACrash() async throws {
        let teacher = try await World.fresh()
        let students = [try await World.fresh(beside: teacher), try await World.fresh(beside: teacher, isLegacy: true)]
        let roster = try teacher.write(
            "Name;Seat\r\n\"Desk, Café\";1\r\nWindow Desk;2\r\nDoor Desk;3\r\n", to: "class.csv")
        for (student, name) in zip(students, ["cafe desk", "win"]) { try await student.client.setName(name) }
        func checkIn() async throws -> [String] {
            let commands = try students.map { try $0.spawn("checkin") }
            for command in commands { #expect(try await command.finished().status == 0) }
            return commands.map(\.output)
        }
        let (enrol, answers) = try teacher.converse("roster", "enrol", roster)
        _ = try await checkIn()
        enrol.process.send(.terminate)
        try answers.write("\n1\n")
        #expect(try await enrol.finished().output.contains("Still with no ID: Door Desk"))
        let ids = [try await students[0].id, try await students[1].id]
        #expect(
            try Files.read(roster)
                == "Name;Seat;id\r\n\"Desk, Café\";1;\(ids[0])\r\nWindow Desk;2;\(ids[1])\r\nDoor Desk;3;\r\n")

        let roll = try teacher.spawn(
            "attendance", "--roster", roster, "--for", "50m", "--output", teacher.path("roll.csv"))
        #expect(try await checkIn().allSatisfy { $0.contains("marked present") })
        roll.process.send(.kill)
        let rows = try Files.read(teacher.path("roll.csv")).split(separator: "\r\n").dropFirst().map {
            $0.split(separator: ";", omittingEmptySubsequences: false)
        }
        #expect(rows.map { [$0[3], $0[7]] } == [["present", "yes"], ["present", "yes"], ["unknown", "no"]])
        for world in students + [teacher] {
            try await world.statusReaches("it is off again") { $0.state == .stopped && $0.visibility == .none }
        }
        #expect(
            try await teacher.nighctl("attendance", "--roster", roster, "--output", teacher.path("roll.csv")).errors
                .contains("exists"))
    }

    @Test func aNodeThatIsKnownAlreadyIsProvedAfreshAndAnImpostorIsNot() async throws {
        let teacher = try await World.running()
        let (node, phone) = (try await teacher.add(.node), try await teacher.add(.phone))
        try await teacher.lists(node.id, where: \.isVerified)
        let roster = try teacher.write("name,id\nnode,\(node.id)\nphone,\(phone.id)", to: "class.csv")
        let roll = try teacher.spawn("attendance", "--roster", roster, "--output", "-")
        try await until("both are taken") { roll.errors.contains("proved  node") && roll.errors.contains("phone") }
        roll.process.send(.terminate)
        #expect(
            try await roll.finished().output.split(separator: "\n").map { $0.split(separator: ",").last } == [
                "proved", "yes", "no",
            ])
        #expect(try await teacher.radio { $0[node].linkCount } == 2)
    }

    @Test func aStudentWhoIsNotOnTheRosterIsToldAndStaysVisible() async throws {
        let teacher = try await World.fresh()
        let student = try await World.fresh(beside: teacher)
        let roll = try await teacher.spawn(
            "attendance", "--roster", teacher.write("name,id\na,\(teacher.id)", to: "class.csv"), "--output", "-")
        let checkin = try student.spawn("checkin")
        try await checkin.prints("not on this roster")
        try await student.radioReaches("it is on the air again", \.isOnAir)
        #expect(checkin.status == nil && roll.status == nil)
        // What the user says meanwhile wins over both programs.
        try await student.nighctl("start")
        try await teacher.nighctl("start", "--hidden")
        #expect(try await roll.finished().status == 4)
        #expect(try await student.client.status().chosenVisibility == .everyone)
    }
}
