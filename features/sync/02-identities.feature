@client
Feature: Identities, and their chain of sessions

  Everyone in a room has the key that seals its messages, so a seal does not say who spoke. For that each player has a
  signing key, and puts an identity into every digest:

      "This key and this name are behind member 3, in session B. My session before this one was A."

  The key signs all of that, with the room. So an identity is good for one seat in one room, and for nothing else. A
  game takes nothing from a member until that member is identified.

  The last sentence makes a chain of a key's sessions: A, B, C. When a game hears the identity for B, it knows that A
  is over, and never takes A again. That matters because a relay can list A in a roster again, and play back all that
  it recorded in A. Only the key's holder can end a session in this way. If a roster could, a forged one would lock an
  honest player out.

  @identity.own @promised
  Rule: A game signs its own identity for its seat

    Example: The game's digest
      Given the game is in a room with Mira
      Then the game's identity is signed for its number and session in this room, under the name that it joined with

  @identity.names-before @promised
  Rule: After a rejoin a game says at once who it is, and names its session before

    Example: The game rejoins with its key
      Given the game is in a room with Mira
      When the game rejoins
      Then within 1 s the game's identity has the same key, and names its last session as the one before
      And the game's identity is signed for its number and session in this room, under the name that it joined with

  @identity.binding @promised
  Rule: An identity counts only for the room, number, session and name that its key signed

    Background:
      Given the game is in a room with Mira
      And Tomas has come, and has sent nothing yet

    Example: Tomas says who he is
      Then the game hears Tomas

    Scenario Outline: Tomas presents an identity <flaw>
      When Tomas presents an identity <flaw>
      Then the game refuses it

      Examples: Copied from elsewhere
        | flaw                       |
        | signed for another room    |
        | signed for another number  |
        | signed for another session |

      Examples: Changed on the way
        | flaw                             |
        | whose name was changed           |
        | whose session before was changed |
        | whose key was changed            |

  @identity.one-member @promised
  Rule: A key is one member at a time

    Background:
      Given the game is in a room with Mira and Tomas
      And Eve has come, and has sent nothing yet

    Example: A second member signs with Tomas's key
      When Eve takes Tomas's key and name
      Then the game does not hear Eve

    Example: Tomas's key comes back under another number
      When Tomas leaves
      And Eve takes Tomas's key and name
      Then the game hears Eve

  @identity.one-name @observed
  Rule: A session has one name

    Example: Tomas signs a second name in one session
      Given the game is in a room with Mira and Tomas
      When Tomas takes the name "Olle"
      Then the game does not hear Tomas

    Example: Tomas rejoins under a new name
      Given the game is in a room with Mira and Tomas
      When Tomas takes the name "Olle"
      And Tomas rejoins
      Then the game hears Tomas

  @identity.own-key @promised
  Rule: A member who presents the game's own key is not identified

    Someone has a copy of the maker's profile.

    @own-start @profile @decides
    Example: Eve has the game's key file
      Given the game has made a room
      When Eve comes with the key from the game's profile
      Then the room cannot be accepted

  @identity.ended @promised
  Rule: A session that a later identity names as the one before is never taken again

    Background:
      Given the game is in a room with Mira
      And Tomas is identified in session A

    Example: The relay lists a session again that has ended
      Given Tomas is identified in session B, naming A as the one before
      When the relay lists Tomas in session A again
      Then the game does not hear Tomas

    Example: Every link of the chain has ended
      Given Tomas is identified in session B, naming A as the one before
      And Tomas is identified in session C, naming B as the one before
      When the relay lists Tomas in session A again
      Then the game does not hear Tomas

    Example: The key goes on in a new session after such a replay
      Given Tomas is identified in session B, naming A as the one before
      And the relay has listed Tomas in session A again
      When Tomas comes in session C, naming B as the one before
      Then the game hears Tomas

    Example: A session stays ended when the relay loses the room
      Given Tomas is identified in session B, naming A as the one before
      And the relay has lost the room, and the game has come back
      When the relay lists Tomas in session A again
      Then the game does not hear Tomas

  @identity.only-holder @promised
  Rule: Nothing else ends a session

    Background:
      Given the game is in a room with Mira
      And Tomas is identified in session A

    Example: A forged roster lists another session for Tomas
      Given the relay has listed Tomas in session X
      When the relay lists Tomas in session A again
      Then the game hears Tomas

    Example: A forged roster leaves Tomas out
      Given Tomas has left
      When the relay lists Tomas in session A again
      Then the game hears Tomas

    Example: Another key names Tomas's session as its own one before
      Given Eve is identified in session E, naming A as the one before
      And Tomas has left
      When the relay lists Tomas in session A again
      Then the game hears Tomas

    Example: An identity of Tomas is played back that names some other session
      Given Tomas is identified in session Y, naming X as the one before
      When the relay lists Tomas in session A again
      Then the game hears Tomas

    Example: The relay says that the room is gone
      Given the relay has lost the room, and the game has come back
      Then the game hears Tomas

  @identity.memory @promised
  Rule: A game remembers at least the last 1024 ended sessions of a key

    @own-start
    Example: Tomas is not accepted, and has ended more sessions than a window of 64 would hold
      Given the game is in a room with Mira
      And Tomas is identified in session A
      And Tomas has rejoined 70 times
      When the relay lists Tomas in session A again
      Then the game does not hear Tomas

    @save @slow
    Example: Tomas is accepted, and his first session is the oldest of 1024
      Given the game has accepted Mira and Tomas
      And Tomas is identified in session A
      And Tomas has rejoined 1024 times
      When the relay lists Tomas in session A again
      Then the game does not hear Tomas

  @identity.dispute @promised
  Rule: While two keys present themselves for one session, the game takes values from neither

    Only one of them is the member, and the game cannot tell which.

    @save
    Example: Eve presents her key for Tomas's session
      Given the game has accepted Mira and Tomas
      When Eve presents her own key for Tomas's seat
      And Tomas sends a new flag
      Then the game does not store it

  @identity.takeover @promised
  Rule: Once one of the two has not been presented for 10 s, the other has the seat

    Example: Eve was first, and then falls silent
      Given the game is in a room with Mira and Eve
      When Tomas presents his own key for Eve's seat for 7 s
      Then the game does not hear Tomas
      When Tomas presents his own key for Eve's seat for 4 s
      Then the game hears Tomas

    Example: The holder keeps presenting its key
      Given the game is in a room with Mira and Tomas
      When Tomas and Eve present their keys for Tomas's seat for 11 s
      Then the game does not hear Eve

    @save
    Example: Eve gives up
      Given the game has accepted Mira and Tomas
      When Eve presents her own key for Tomas's seat
      And Tomas presents his own key for Tomas's seat for 11 s
      And Tomas sends a new flag
      Then the game stores it

  @identity.per-start @promised
  Rule: A joiner has a new key at each start

    So nothing ties a player to another room or another day.

    @own-start
    Example: The game restarts and joins again
      Given the game is in a room with Mira
      When the game is started again, and admitted
      Then the game's identity has another key

  @identity.maker-key @promised
  Rule: The maker's key for a room outlives a restart

    @own-start
    Example: The maker restarts and comes back
      Given the game has made a room
      When the game is started again, and admitted
      Then the game's identity has the same key

  @identity.cleaned @promised
  Rule: A name is checked as it was signed, and shown cleaned

    The "?" stands for whatever the game puts in a control character's place.

    @own-start @decides
    Example: Tomas signs a name with an escape character in it
      Given the game is in a room with Mira
      When Tomas comes under the signed name "To{U+001B}mas"
      Then the offer shows "To?mas" with Tomas's key
