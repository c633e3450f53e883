# Commands and replies in Discord.
