import INI
import Presence
import Testing

@testable import Daemon

@Suite struct ConfigurationTests {
    private func parse(_ texts: String...) throws -> Configuration {
        try Configuration(files: texts.map { try INIFile(text: $0, name: "nighd.conf") })
    }

    @Test(arguments: [
        "[Nigh]\nVisibility=everyone\nClearInterval=90\nDetecting=yes\n",
        "\u{FEFF}[Nigh]\r\nVisibility = everyone\r\n\r\nClearInterval = 90 s\r\nDetecting = true",
        "[Nigh]\rVisibility=everyone\rClearInterval=90\rDetecting=yes\r",
        "# Ours\n[nigh]\n  visibility=Everyone # all\n\tCLEARINTERVAL=1,5 min\n  detecting: \"On\"\n",
    ])
    func anySpellingGivesTheSameSettings(text: String) throws {
        let configuration = try parse(text)
        #expect(configuration.switches.visibility == .everyone)
        #expect(configuration.switches.isDetecting)
        #expect(configuration.engine.clearInterval == 90)
    }

    @Test(arguments: [
        ("Visibility=loudly", "none, friends, everyone"), ("ClearInterval=0", "from 1 s to 1 d"),
        ("Visiblity=none", "the keys are Visibility"), ("Adapter=eth0", "hci0"),
        ("NearEdge=1 m", "nearer than NearEdge"),
        ("Identifier=a\u{1B}b", "printable"), ("Detecting", "Key=value"), ("ImmediateEdge=72", "-120 dBm to -20 dBm"),
    ])
    func aWrongLineIsNamedWithWhatIsValid(line: String, hint: String) {
        let message = #expect(throws: INIError.self) { try parse("[Nigh]\n\n\(line)\n") }?.description ?? ""
        #expect(message.hasPrefix("nighd.conf:3: "))
        #expect(message.contains(hint))
    }

    @Test func aDropInOverridesOrUndoesTheMainFile() throws {
        let configuration = try parse("[Nigh]\nAdapter=hci1\nLogRanges=all", "[Nigh]\nAdapter=\nLogRanges=no")
        #expect(configuration.adapter == nil)
        #expect(configuration.logRanges == .no)
    }

    @Test func edgesAreInDecibelsOrMetres() throws {
        let edges = try parse("[Nigh]\nImmediateEdge=1 m\nNearEdge=-80 dBm").engine.edges
        #expect(abs(edges.immediateDBm - PathLoss.level(atMetres: 1)) < 0.01)
        #expect(edges.nearDBm == -80)
    }
}
