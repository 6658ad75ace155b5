@client
Feature: Being refused by the relay

  A game that was told at its start to create or join a room keeps trying where trying can help. One whose player asked
  by hand gives up at the first refusal.

  @refusal.no-room @promised
  Rule: A room that is not there yet is waited for, and asked for at most every 10 s

    Players behind one address share a budget of joins, and must not use it up while they wait for the maker.

    @own-start
    Example: The game comes before the maker
      Given the game is asking for a place
      When the relay refuses it with ERROR 1 (no such room)
      Then the game asks again after 10 to 16 s
      And the relay can admit it

  @refusal.join-limit @promised
  Rule: A game that is refused for its network's joins waits a minute

    @own-start @slow
    Example: The game's network has no joins left
      Given the game is asking for a place
      When the relay refuses it with ERROR 4 (too many joins)
      Then the game asks again after 60 to 76 s
      And the relay can admit it

  @refusal.room-exists @promised
  Rule: A maker who finds its lost room made again by someone else joins it

    Upstream's game also joins a room that is open when it first asks. Another may give up there.

    @own-start
    Example: Someone else is quicker after the relay's restart
      Given the game has made a room
      When the relay loses the room
      Then the game asks to create the room
      When the relay refuses it with ERROR 7 (room exists)
      Then the game asks to join the room
      And the relay can admit it

  @refusal.final @observed
  Rule: Any other refusal ends the attempt for good

    @own-start
    Scenario Outline: The game is refused with ERROR <error>
      Given the game is asking for a place
      When the relay refuses it with ERROR <error>
      Then the game stops asking

      Examples: What waiting cannot mend
        | error                    |
        | 2 (room full)            |
        | 3 (other version)        |
        | 5 (bad tag)              |
        | 6 (relay full)           |
        | 8 (removed)              |
        | 10 (no reason yet known) |

    @own-start
    Example: The first answer says that the relay speaks another version
      Given the game is asking for a place
      When the relay sends the untagged ERROR of another protocol version
      Then the game stops asking

  @refusal.session-used @observed
  Rule: A game whose session the relay has seen before tries again with a new one

    Example: Someone has sent the game's CONNECT ahead of it
      Given the game is asking for a place
      When the relay refuses it with ERROR 9 (session used)
      Then it asks with a new session and nonce, and the same client id

  @refusal.version @promised
  Rule: The untagged version error counts only as the first answer of an attempt

    A relay of another version cannot tag its answer, so anyone could send that one. Once the real relay has answered,
    it is known to be a lie.

    Example: The version error comes after a challenge
      Given the game is asking for a place
      And a CHALLENGE draws a CONNECT with its cookie
      When the relay sends the untagged ERROR of another protocol version
      Then the game goes on with its attempt as if nothing had come

  @refusal.in-room @observed
  Rule: In the room, every ERROR is ignored

    A removed game learns of its removal only when it rejoins after the relay's silence.

    Example: The relay tells a member that it is removed
      Given the game is in a room with Mira and Tomas
      When the relay sends ERROR 8 (removed) all the same
      Then the game hears Tomas

  @refusal.one-shot @observed
  Rule: A game whose player asked by hand gives up at the first refusal

    @own-start @hands
    Scenario Outline: The player asks to <intent> a room, and gets ERROR <error>
      Given the game is set to wait for its player
      And the player has asked to <intent> the room
      When the relay refuses it with ERROR <error>
      Then the game stops asking

      Examples: What a game would otherwise wait out, or work around
        | intent | error            |
        | join   | 1 (no such room) |
        | create | 7 (room exists)  |
