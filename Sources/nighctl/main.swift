import Commands
import Linux

runToExit { await Commands.main(Array(CommandLine.arguments.dropFirst())) }
