@client
Feature: Charters, and whose rules count

  A charter is the room's rules as its maker signed them: what is shared, who may use the pools, and who is removed. It
  travels in every digest, so a game can get it from anyone. Each change has a later epoch.

  Which signer does a game trust? The first line that applies:

      its player has accepted the room   the key that signed the rules then
      it has made the room itself        its own
      the relay marks a maker            that member's key, unless someone carries a charter of another
      there is no maker in the room      the one key whose charter every member carries

  @charter.carried @promised
  Rule: A game passes the charter on as the maker signed it

    Example: The game's digest after it has heard Mira
      Given the game is in a room with Mira
      Then the game carries Mira's charter, byte for byte

  @charter.later-epoch @promised
  Rule: Another charter of the same key counts only with a later epoch

    Scenario Outline: Tomas carries other rules by Mira, of <epoch> epoch
      Given the game is in a room with Mira and Tomas
      When Tomas carries other rules that Mira signed, of <epoch> epoch
      Then the game <verdict>

      Examples: From any member
        | epoch   | verdict    |
        | a later | takes them |

      Examples: An old charter played back
        | epoch      | verdict           |
        | the same   | keeps its charter |
        | an earlier | keeps its charter |

  @charter.signature @promised
  Rule: A charter counts only with its maker's signature for this room

    Scenario Outline: Tomas carries a later charter in Mira's name, <flaw>
      Given the game is in a room with Mira and Tomas
      When Tomas carries a later charter in Mira's name, <flaw>
      Then the game keeps its charter

      Examples: Forgeries
        | flaw                      |
        | which he signed himself   |
        | signed for another room   |
        | changed after the signing |

  @charter.pinned @promised
  Rule: Once the player has accepted, only the key that signed the rules then can change them

    @save
    Example: The relay moves its mark to Eve
      Given the game has accepted Mira and Eve
      When Mira leaves
      And the relay marks Eve, who carries a charter of her own
      Then the game keeps its charter

    @own-start @save
    Example: The game is the maker, and someone else has made its lost room again
      Given the game is set to the rules "rupees pool"
      And the game has made a room and accepted Tomas
      When the relay loses the room, and someone else makes it again
      And Eve comes, and carries a charter of her own
      Then the game's own charter says "progress shared, items shared, songs shared, quest shared, keys pool, rupees pool, ammo own"

  @charter.maker-left @promised
  Rule: When the maker has left, the players keep the rules that they have

    Example: Mira leaves the game with Tomas
      Given the game is in a room with Mira and Tomas
      When Mira leaves
      Then the game keeps its charter

  @charter.marked-maker @promised
  Rule: Before any acceptance, a game takes the rules of the member whom the relay marks

    @own-start
    Example: Only the marked member carries a charter
      When the game comes into a room of:
        | member | marked | carries        |
        | Tomas  |        | no charter     |
        | Mira   | yes    | Mira's charter |
      Then the game takes Mira's charter

    @own-start
    Example: The marked member carries someone else's charter
      When the game comes into a room of:
        | member | marked | carries       |
        | Mira   | yes    | Eve's charter |
        | Eve    |        | Eve's charter |
      Then the game takes no charter

  @charter.disagree @promised
  Rule: When the members carry charters of different keys, the game takes none

    The relay's mark cannot outvote the members.

    @own-start
    Scenario Outline: Eve and Tomas disagree, and the relay marks <whom>
      When the game comes into a room of:
        | member | marked   | carries        |
        | Eve    | <marked> | Eve's charter  |
        | Tomas  |          | Mira's charter |
      Then the game takes no charter

      Examples: With a mark and without
        | whom   | marked |
        | Eve    | yes    |
        | nobody |        |

  @charter.no-maker @promised
  Rule: With no maker in the room, a game takes the charter that every member carries

    @own-start
    Example: Mira has left before the game comes
      When the game comes into a room of:
        | member | marked | carries        |
        | Tomas  |        | Mira's charter |
        | Ines   |        | Mira's charter |
      Then the game takes Mira's charter

  @charter.waits @promised
  Rule: A game waits up to 5 s for each member's first digest, so that the quickest does not win

    @own-start
    Example: Tomas speaks 3 s after Eve
      When the game comes into a room of:
        | member | marked | carries        | speaks after |
        | Eve    |        | Eve's charter  | 0 s          |
        | Tomas  |        | Mira's charter | 3 s          |
      Then the game takes no charter

    @own-start
    Example: A member who never speaks does not hold the rules up
      When the game comes into a room of:
        | member | marked | carries        | speaks after |
        | Ines   |        | Mira's charter | 0 s          |
        | Tomas  |        | Mira's charter | 60 s         |
      Then the game takes Mira's charter

  @charter.own-mark @promised
  Rule: A mark on the game's own name does not make it the maker

    @own-start
    Example: The relay marks a game that only joined
      Given the relay marks the game
      When the game comes into a room of:
        | member | marked | carries    |
        | Tomas  |        | no charter |
      Then the game takes no charter

  @charter.own-room @promised
  Rule: A game that has made the room signs its own settings, and takes no others

    @own-start
    Example: The game makes a room with pooled rupees
      Given the game is set to the rules "rupees pool"
      And the game has made a room
      Then the game's own charter says "progress shared, items shared, songs shared, quest shared, keys pool, rupees pool, ammo own"

    @own-start
    Example: Eve comes into the game's room with a charter
      Given the game has made a room
      When Eve comes, and carries a charter of her own
      Then the game keeps its charter

    @own-start @hands
    Example: The maker changes a rule during the session
      Given the game has made a room
      When the player sets the rules "ammo pool"
      Then the game's own charter says "progress shared, items shared, songs shared, quest shared, keys pool, rupees own, ammo pool"

  @charter.forced @promised
  Rule: A maker whose settings contradict each other gets the nearest valid rules

    In a shared world a chest that one player has opened is empty for the others, so what was in it must be shared too.
    In separate worlds each has its own doors, so keys cannot be pooled.

    @own-start
    Scenario Outline: The maker asks for <settings>
      Given the game is set to the rules "<settings>"
      And the game has made a room
      Then the game's own charter says "<rules>, rupees own, ammo own"

      Examples: Shared progress forces items, songs and quest items; own progress forces keys
        | settings                        | rules                                                                |
        | items own, songs own, quest own | progress shared, items shared, songs shared, quest shared, keys pool |
        | progress own, songs own         | progress own, items shared, songs own, quest shared, keys own        |

  @charter.corrected @observed
  Rule: A game corrects a charter's rules in the same way before it uses them

    @save
    Example: Mira's charter shares progress but not quest items
      Given the game has accepted Mira
      And Mira has signed the rules "quest own"
      When Mira sends a new flag
      Then the game stores it

  @charter.restarted-maker @promised
  Rule: A restarted maker takes its own charter back from the others

    @own-start @save
    Example: Tomas still carries the charter that admitted him
      Given the game has made a room and accepted Tomas
      And Tomas has left
      When the game is started again, and admitted
      And Ines comes with the charter that Tomas had
      Then the game's own charter admits Tomas

  @charter.split @promised
  Rule: A restarted maker does not leave the room with two charters of one epoch

    The others take only a later epoch, so they would keep theirs and the maker its own.

    @own-start
    Example: The maker has made the room again before Tomas is back
      Given the game has made a room, in which Tomas carries its charter
      And Tomas has left
      And the game is set to the rules "rupees pool"
      When the game is started again, and signs a charter before anyone comes
      And Ines comes with the charter that Tomas had
      Then the game carries that charter, or one of a later epoch

  @charter.unanswered @correction
  Rule: A maker that never heard its JOINED still gives the room its rules

    The relay has dropped it by then, and says that the room exists. Upstream's game joins as a guest, and the room never
    gets a charter.

    @own-start @slow
    Example: The game's own room is open already
      Given the game is set to create the room
      And the game is asking for a place
      And the relay has challenged it, and every JOINED has been lost for 17 s
      When the relay refuses it with ERROR 7 (room exists)
      Then the game asks to join the room
      And the relay can admit it
      And the game's own charter says "progress shared, items shared, songs shared, quest shared, keys pool, rupees own, ammo own"

  @charter.admits @promised
  Rule: The maker admits to the pools the players that it has accepted, and no others

    @own-start @save @decides
    Example: Tomas before and after the maker's acceptance
      Given the game has made a room, in which Tomas carries its charter
      Then the game's own charter does not admit Tomas
      When the player accepts the offer
      Then the game's own charter admits Tomas

  @charter.bounded @promised
  Rule: A charter admits at most 24 keys, lists the last 16 removals, and its epoch stops at 2^32 - 1

    @own-start @save
    Example: Thirty players pass through the game's room
      Given the game has made a room and accepted Tomas
      When 30 more players come, are accepted, and leave
      Then the game's own charter admits 24 keys

    @own-start @save @decides @slow
    Example: The maker removes seventeen players
      Given the game has made a room and accepted Tomas
      When 17 more players come, are removed, and leave
      Then the game's own charter lists the last 16 of them as removed

    @own-start @save @profile
    Example: The maker's charter comes back with the highest epoch
      Given the game has made a room and accepted Tomas
      And Tomas has handed the game its own charter, signed with epoch 4294967295
      When Ines comes and says who she is
      Then the game's own charter admits Ines
      And the game's own charter has epoch 4294967295

  @charter.removed @promised
  Rule: A key that a charter removes is ignored, for as long as the room lasts

    A charter lists only the last 16 removals, so each game keeps all that it has seen.

    Example: The removed player, and another
      Given the game is in a room with Mira, Tomas and Ines
      When Mira removes Tomas
      Then the game does not hear Tomas
      But the game hears Ines

    @save
    Example: The removed player had been accepted, and sends a flag
      Given the game has accepted Mira and Tomas
      And Mira has removed Tomas
      When Tomas sends a new flag
      Then the game does not store it

    Example: The removed key comes in a new session
      Given the game is in a room with Mira and Tomas
      And Mira has removed Tomas
      When Tomas rejoins
      Then the game does not hear Tomas

    Example: A later charter no longer lists the removal
      Given the game is in a room with Mira and Tomas
      And Mira has removed Tomas
      When Mira signs a charter that lists no removals
      Then the game does not hear Tomas

  @charter.foreign-removal @correction
  Rule: The removals of a charter that was never accepted go with that charter

    Upstream's game keeps them, so a forger can shut an honest player out for good.

    @own-start
    Example: Eve poses as the maker and removes Tomas, before Mira comes
      Given the game has taken a charter by Eve that removes Tomas
      And Eve has left
      When Mira and Tomas come and say who they are
      Then the game hears Tomas

  @charter.remove @promised
  Rule: The maker removes a player by its key: it signs the removal, and has the relay drop that player

    @own-start @save @decides
    Example: The maker removes Tomas
      Given the game has made a room and accepted Tomas and Ines
      When the player removes Tomas
      Then the game's own charter removes Tomas and nobody else
      And the game has sent a KICK for Tomas's number and session

    @own-start @save @decides
    Example: The maker removes Tomas after he has left, and Ines has his number
      Given the game has made a room and accepted Tomas
      And Tomas has left
      And Ines has come and said who she is
      When the player removes Tomas
      Then the game's own charter removes Tomas and nobody else
      And the game has sent no KICK
