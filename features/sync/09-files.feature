@client @own-start
Feature: The player's files

  A game keeps a copy of the save and the maker's key in its profile folder, takes three decisions from its ini file
  while it runs, and writes a log that players paste into bug reports.

  @play.other-save @promised
  Rule: Another save that is loaded in the room is a new offer

    @save @hands @decides
    Example: The player loads another save after she has accepted
      Given the game is in a room with Mira
      And the player has accepted the offer
      When the player loads another save
      Then the game makes a new offer
      When Mira sends a new flag
      Then the save does not get it
      When the player accepts the offer
      Then the save gets it, at the latest when Mira sends it again

  @copy.first @promised
  Rule: The save is copied when the player accepts, before anything is applied

    @save @profile @decides
    Example: The first acceptance of a room
      Given the game is in a room with Mira
      Then the profile has 0 first copies and 0 later ones
      When the player accepts the offer
      Then the profile has 1 first copy and 0 later ones

    @save @profile
    Example: The relay loses a room that was accepted and copied
      Given the game has accepted Mira
      When the relay loses the room, and all come back
      Then the profile has 1 first copy and 0 later ones

    @save @profile @hands @decides
    Example: The copy cannot be written
      Given something is in the way of the save's copies
      And the game is in a room with Mira
      And the player has accepted the offer
      When Mira sends a new flag
      Then the save does not get it

  @copy.rotation @promised
  Rule: The first copy for a room is kept for good, and of the later ones the newest eight

    @save @profile @hands
    Scenario Outline: The player loads a save <count> times in the room
      Given the game has accepted Mira
      When the player loads a save <count> times
      Then the profile has 1 first copy and <later> later ones

      Examples: Up to eight, and beyond
        | count | later |
        | 2     | 2     |
        | 10    | 8     |

  @keyfile.private @promised
  Rule: The maker's key is kept for the player's account alone

    Whoever has that file and the secret is the room's maker.

    @profile
    Example: The key of a new room
      Given the game has made a room
      Then the profile has one key file, which only its owner can read

  @keyfile.deleted @promised
  Rule: Without its key file, a game is no longer that room's maker

    @profile
    Example: The player deletes the key file
      Given the game has made a room
      And the key file has been deleted
      When the game is started again, and admitted
      Then the game's identity has another key

  @keyfile.damaged @promised
  Rule: A key file that is damaged is named in the log, and not used

    @profile @log
    Example: The key file has lost its last byte
      Given the game has made a room
      And the key file has been cut short
      When the game is started again, and admitted
      Then the game's identity has another key
      And the log tells of the key file

  @ini.live @promised
  Rule: The ini file is read again once a second, as editors save it

    @save @ini @decides
    Scenario Outline: The player accepts with <how>
      Given the game is in a room with Mira
      When the player writes the offer's number into the ini file, as: <lines>
      Then the game takes flags from Mira

      Examples: NUMBER stands for the offer's
        | how                   | lines                                            |
        | a plain line          | coop_accept = NUMBER                             |
        | Windows line ends     | [coop]{U+000D}{U+000A}coop_accept=NUMBER{U+000D} |
        | quotes                | coop_accept = "NUMBER"                           |
        | a byte order mark     | {U+FEFF}coop_accept = NUMBER                     |
        | a line below an older | coop_accept = ask{U+000A}coop_accept = NUMBER    |

  @ini.acts-once @promised
  Rule: A removal or a reset in the ini file acts once, and not at all if it was there at the start

    @save @ini
    Example: The lines of an earlier evening are still in the file
      Given the ini file removes Tomas and resets the pools
      And the game has made a room and accepted Tomas
      When the game has had time to read its ini file
      Then the game's own charter removes nobody, and has reset the pools 0 times

    @save @ini
    Example: The lines are in the file when the maker restarts in a running room
      Given the game has made a room and accepted Tomas
      And the ini file removes Tomas and resets the pools
      When the game is started again, and admitted
      And Tomas says who he is again
      And the game has had time to read its ini file
      Then the game's own charter removes nobody, and has reset the pools 0 times

    @save @ini
    Example: The file is empty for a moment, as while an editor saves it
      Given the game has made a room and accepted Tomas
      When the player writes "coop_reset_pools = 1" into the ini file
      And the player writes "" into the ini file
      And the player writes "coop_reset_pools = 1" into the ini file
      Then the game's own charter removes nobody, and has reset the pools 1 time

    @save @ini
    Example: A second reset takes another value, or a 0 in between
      Given the game has made a room and accepted Tomas
      When the player writes "coop_reset_pools = 1" into the ini file
      And the player writes "coop_reset_pools = 2" into the ini file
      And the player writes "coop_reset_pools = 0" into the ini file
      And the player writes "coop_reset_pools = 2" into the ini file
      Then the game's own charter removes nobody, and has reset the pools 3 times

  @ini.no-numbers @promised
  Rule: The ini file cannot remove a player by member number

    Numbers pass to other players as members come and go.

    @save @ini
    Example: The maker writes Tomas's number into the file
      Given the game has made a room and accepted Tomas
      When the player writes "coop_remove = 2" into the ini file
      Then the game's own charter removes nobody, and has reset the pools 0 times
      And the game has sent no KICK

  @ini.no-test-set @promised
  Rule: The ini file cannot set a flag

    The setting for tests counts only from the environment, since people hand ini files around.

    @save @ini
    Example: The ini file schedules a quest item
      Given the ini file says "coop_test_set = b8e3bf45=7@120"
      And the game is in a room with Mira
      When the game has had time to read its ini file
      Then the game holds quest b8e3bf45 = 0

  @privacy.log @promised
  Rule: The log holds neither the secret nor the relay's address

    @log
    Scenario Outline: The log of a game that has <entered>
      Given the game <given>
      When the game rejoins
      Then the log tells of the room by its label
      And the log holds no part of the secret, and not the relay's address

      Examples: As a joiner and as the maker
        | entered       | given                  |
        | joined a room | is in a room with Mira |
        | made a room   | has made a room        |

  @privacy.names @promised
  Rule: A player's name stays text in the log

    Each "?" stands for whatever the game puts in a control character's place.

    @log
    Example: Eve signs a name with a line break in it
      Given the game is in a room with Mira
      When Eve comes under the signed name "E{U+000A}{U+001B}[2Jve"
      Then the log shows "E??[2Jve", and holds no control character
