@client @save
Feature: Merging flags

  A flag is one piece of progress: on or off, or a count. Flags only ever rise, so the order in which they arrive does
  not matter, and neither does a repeat. The hashes here are ones that every game of version 1.1.1 has.

  @merge.flag @promised
  Rule: A flag that an accepted player sets is set for everyone, and stays set

    Background:
      Given the game has accepted Mira and Tomas

    Example: Tomas learns a song
      When Tomas sends songs 01c20002 = 1
      Then the game holds songs 01c20002 = 1

    Example: Mira says that she lacks that song
      When Tomas sends songs 01c20002 = 1
      And Mira sends songs 01c20002 = 0
      Then the game holds songs 01c20002 = 1

    Example: Tomas is removed after he has set a flag
      When Tomas sends songs b492ac33 = 1
      And Mira removes Tomas
      Then the game holds songs b492ac33 = 1

  @merge.highest @promised
  Rule: Of a count, the highest wins

    Example: Three counts arrive out of order
      Given the game has accepted Mira and Tomas
      When Mira sends quest 0151a68f = 5
      And Tomas sends quest 0151a68f = 7
      And Mira sends quest 0151a68f = 6
      Then the game holds quest 0151a68f = 7

  @merge.own-category @promised
  Rule: A category that is "own" is not merged, and keeps what was merged before

    Background:
      Given the game has accepted Mira

    Example: Mira sends a quest item that the rules do not share
      Given Mira has signed the rules "progress own, quest own, keys own"
      When Mira sends a new flag
      Then the game does not store it
      When Mira signs the rules "progress own, keys own"
      Then the game still lacks that flag

    Example: Mira stops sharing quest items, and shares them again
      Given the game has taken a new flag from Mira
      And Mira has signed the rules "progress own, quest own, keys own"
      When Mira signs the rules "progress own, keys own"
      Then the game still holds that flag
      And the game takes flags from Mira

  @merge.limit @promised
  Rule: A value above its flag's limit is refused

    Background:
      Given the game has accepted Mira and Tomas

    Example: The highest count
      When Tomas sends quest 5ce254a6 = 999
      Then the game holds quest 5ce254a6 = 999

    Scenario Outline: Tomas sends <flag>
      When Tomas sends <flag>
      Then the game does not store it

      Examples: One more than "done", and one more than 999
        | flag                  |
        | songs d3f8bfcc = 2    |
        | quest cbd1e58c = 1000 |
        | items 12d63a97 = 1000 |

  @merge.table @promised
  Rule: A flag that the game's own table does not share is refused

    Scenario Outline: Tomas sends <what>
      Given the game has accepted Mira and Tomas
      When Tomas sends <flag>
      Then the game does not store it

      Examples: Not in the table, or not in that category
        | what                                    | flag                  |
        | a flag that does not exist              | progress 00000001 = 1 |
        | a real flag that is never shared        | progress 6b8fc751 = 1 |
        | a quest count as if it were an item     | items 7d69ad47 = 900  |
        | the rupees as if they were a quest item | quest a77921d7 = 900  |

  @merge.passed-on @promised
  Rule: A game hands on what it took, so a latecomer catches up with players who have left

    Example: Ines comes after Tomas has gone
      Given the game has accepted Mira and Tomas
      And the game has taken a new flag from Tomas
      And Tomas has left
      When Ines comes and says who she is
      And Ines shows another sum for that flag's section
      Then the game sends Ines that flag

  @merge.push @promised
  Rule: A change goes out at once, and again 80 and 250 ms later

    @own-start
    Example: The player finds a quest item
      Given the player is going to get quest b8e3bf45 = 7
      And the game is in a room with Mira
      When the player gets it
      Then the game sends it to everyone, and again after 80 and 250 ms

  @merge.joiner-brings @promised
  Rule: The room catches up with what a joiner brings

    @own-start
    Example: The player has found a quest item before she joins
      Given the player has got quest b8e3bf45 = 7 before the game is in a room
      When the game joins a room with Mira
      Then the game holds quest b8e3bf45 = 7

  @merge.room-lost @promised
  Rule: A relay's restart loses no flag

    @own-start
    Example: The game's own flag, after the relay has lost the room
      Given the player is going to get quest b8e3bf45 = 7
      And the game is in a room with Mira
      And the player has got it
      When the relay loses the room, and all come back
      Then the game holds quest b8e3bf45 = 7

  @merge.forgets @promised
  Rule: What was merged belongs to that room and that save, and is forgotten with either

    @own-start @hands
    Example: The player loads another save
      Given the game has accepted Mira
      And the game has taken a new flag from Mira
      When the player loads another save
      Then the game lacks that flag

    @own-start @hands
    Example: The player leaves before a flag has reached her save, and joins again
      Given the game has accepted Mira
      And the player has paused
      And the game has taken a new flag from Mira
      When the player leaves the room, and joins it again
      Then the game lacks that flag
