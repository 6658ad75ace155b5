@client
Feature: Staying in the room, and getting back into it

  A game that no longer hears its relay asks for its place again. That is a rejoin: a new attempt with the token of the
  last JOINED.

  @stay.pings @observed
  Rule: A game in a room sends a PING every 2 s

    Example: The game's PINGs
      Given the game is in a room
      Then its next 3 PINGs come 2 s apart

  @stay.ping-token @correction
  Rule: A PING does not give away how long the player's machine has been running

    Upstream's game hides its clock under an offset that it makes from the session and the nonce. The relay sees both.

    Example: The relay compares PINGs of two sessions
      Given the game is in a room
      Then its PINGs before and after a rejoin show no common clock

  @stay.silence @needed
  Rule: A game that hears nothing from its relay rejoins

    A restarted relay knows no room, and answers nothing but a CONNECT.

    Example: The relay falls silent
      Given the game is in a room
      When the relay falls silent
      Then the game asks for its place again

  @stay.silence-time @observed
  Rule: The silence that a game bears is 8 s

    Example: The relay is silent for 8 s
      Given the game is in a room
      When the relay falls silent
      Then the game asks for its place 8 s after the silence began

  @stay.life-signs @observed
  Rule: Only a good PONG, a well-formed roster or a delivered message breaks a silence

    Scenario Outline: <sign> comes 3 s into a silence
      Given the game is in a room with Mira and Tomas
      When the relay falls silent
      And after 3 s it sends <sign>
      Then the game asks for its place <time> after the silence began

      Examples: Signs of life
        | sign                         | time |
        | a PONG with any token        | 11 s |
        | a roster with an old number  | 11 s |
        | a message of an unknown kind | 11 s |

      Examples: No signs
        | sign                           | time |
        | a PONG with another room's tag | 8 s  |
        | a message with a broken seal   | 8 s  |

  @return.token @promised
  Rule: A rejoin carries the token of the latest JOINED

    The relay gives a member's number and the maker's mark back only for that.

    Example: The game rejoins and is given a new token, and rejoins again
      Given the game is in a room
      And the game has rejoined
      When the game loses its place
      Then it asks with the token of the latest JOINED

  @return.displaced @promised
  Rule: A game whose roster lists another session for it joins again

    The others would refuse all that it seals.

    Example: The roster lists a made-up session for the game
      Given the game is in a room
      When the relay's rosters list another session for the game
      Then the game asks for its place again

  @return.once-in-15-s @promised
  Rule: Rosters make a game join again at most once in 15 s

    Whoever has seen a CONNECT can forge a roster, and must not use up the player's joins with it.

    @own-start
    Example: The game is displaced twice in a row
      Given the game is in a room
      And the game has been displaced and admitted again
      When the relay's rosters list another session for the game
      Then the game asks for its place no sooner than 15 s after the last time
      And meanwhile it has sealed and signed for the session that it joined with

  @return.lost-room @promised
  Rule: A room that the relay has lost is made again by its maker, and waited for by the others

    Example: The relay restarts, and the game is a joiner
      Given the game is in a room
      When the relay loses the room
      Then the game asks to join the room
      And the relay can admit it

    @own-start
    Example: The relay restarts, and the game is the maker
      Given the game has made a room
      When the relay loses the room
      Then the game asks to create the room
      And the relay can admit it

  @return.new-seat @needed
  Rule: After a rejoin the game uses whatever number and room id it is given

    Example: The game comes back as member 7
      Given the game is in a room
      When the game loses its place
      And the relay admits it as member 7, under a new room id
      Then all that it sends in the next 3 s is from that member of that room

  @return.rename @observed
  Rule: A new name takes a new session

    A name is signed for a session, and the others take no second name for it.

    @own-start @hands
    Example: The player changes her name in the room
      Given the game is in a room
      When the player changes her name to "Bea"
      Then it asks with a new session and nonce, and the same client id
      And its CONNECT has the name "Bea"
