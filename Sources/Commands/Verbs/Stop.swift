import Nigh

extension Verb {
    static let stop = Verb("stop", "Go off the air and stop looking, until the next start") { arguments in
        let client = try await NighClient()
        try await despiteFullDisk(client.stopBroadcasting, client.stopDetecting, client.resume)
        try await arguments.wantsJSON
            ? say(json: client.status().fields) : say("Nigh is off: it neither sends nor listens.")
    }
}
