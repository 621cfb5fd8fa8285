from rulewright.commands.main import main

main()
