import Commands
import Linux

ThisProcess.exit(await Commands.main(Array(CommandLine.arguments.dropFirst())))
