import INI
import Linux
import Presence
import Testing

@testable import Daemon

@Suite struct StorageTests {
    @Test func filesInFormat1Open() throws {
        func file(_ lines: String) -> String { "[Nigh]\nVersion=1\n\(lines)\nEnd=yes\n" }
        let seed = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
        let identity = try StoredIdentity(text: file("ID=AEA9923B-3CCD-8752-AECA-DE28621C6141\nSeed=\(seed)"), file: "")
        #expect(identity.key.seed == Array(0..<32))
        let choices = try StoredChoices(text: file("Visibility=none\nLastVisible=everyone\nDetecting=yes"), file: "")
            .choices
        #expect(
            choices.visibility == Visibility.none && choices.lastVisible == .everyone && choices.isDetecting == true)
        #expect(try StoredCalibrations(text: file("Peer=YQ== -3.5"), file: "").corrections == [PeerID("a")!: -3.5])
    }

    @Test func aFileCutAnywhereIsRefused() {
        let text = StoredIdentity().text
        for length in 0..<text.count - "=yes\n".count {
            #expect(throws: INIError.self) { try StoredIdentity(text: String(text.prefix(length)), file: "") }
        }
    }

    @Test func aLaterFormatIsNamed() {
        let error = #expect(throws: INIError.self) { try StoredChoices(text: "[Nigh]\nVersion=9\nEnd=yes\n", file: "") }
        #expect(error?.description.contains("format 9") == true)
    }

    @Test func anyIDKeepsItsCalibration() throws {
        let ids = ["a;b #c", "x\n[Nigh]\nEnd=yes", String(repeating: "é", count: 64)]
        let corrections = Dictionary(uniqueKeysWithValues: ids.map { (PeerID($0)!, -59.25) })
        #expect(try StoredCalibrations(text: StoredCalibrations(corrections).text, file: "").corrections == corrections)
    }

    @Test(arguments: [(-100.0, 500.0), (86400, 600)])
    func aTimedChoiceRunsOnWhileStoredAndNeverGrows(writtenIn: Seconds, left: Seconds) throws {
        let text = "[Nigh]\nVersion=1\nPauseSpan=\(Clocks.wall + writtenIn) 600\nEnd=yes\n"
        let end = try #require(try StoredChoices(text: text, file: "").choices.pauseEnd)
        #expect((left - 50...left).contains(end - Clocks.uptime))
    }
}
