@relay
Feature: Making and joining a room

  A player sends a CONNECT that names a room by its locator and says whether to make it or to join it. The relay
  answers JOINED or ERROR. Before that it may send a CHALLENGE, which the next feature is about: a player who "asks"
  answers every challenge, as the game does.

  @join.create @promised
  Rule: A create opens the room, and its sender is the room's maker

    JOINED gives the room an id other than 0, the player a number from 1 to 8, and the first roster.

    Example: Mira makes a room
      When Mira asks to make a new room
      Then Mira is admitted as the maker
      And the roster lists Mira

  @join.enter @promised
  Rule: A join admits its sender to the open room with that locator

    Each member has a number and a rejoin token of its own.

    Example: Tomas joins Mira
      Given a room of Mira
      When Tomas asks to join
      Then Tomas is admitted
      And the roster lists Mira and Tomas
      And each member has a token of its own

    @own-network
    Example: A copied client id gets no copy of the token
      Given a room of Mira
      When Eve asks to join with Mira's client id
      Then Eve is not given Mira's token

  @join.answers @promised
  Rule: CHALLENGE, JOINED and ERROR echo the CONNECT's nonce and carry its locator's tag

    The game takes no other answer, so a datagram that a stranger sends from the relay's address neither ends an
    attempt nor puts the player into another room.

    Scenario Outline: Each <type> names its attempt
      Given a room of Mira and Tomas
      When Ines <acts>
      Then Ines's answer is of type <type>, with the CONNECT's nonce and the locator's tag

      Examples: The three answers
        | type      | acts                                    |
        | CHALLENGE | sends one CONNECT to join               |
        | ERROR     | asks to join a room that does not exist |
        | JOINED    | asks to join                            |

  @join.no-such-room @promised
  Rule: A join never opens a room

    The game goes on asking, so the same CONNECT gets in once the room is there.

    Example: Noor mistypes the secret
      When Noor asks to join a room that does not exist
      Then Noor is refused with ERROR 1 (no such room)

    @own-network
    Example: Noor waits for Mira's room
      Given Noor has asked to join a room that does not exist
      When Mira makes the same room
      And Noor sends that CONNECT again
      Then Noor is admitted

    @own-network
    Scenario Outline: A locator that is wrong only in its <end> byte
      Given a room of Mira
      When Eve asks to join with the locator but for its <end> byte
      Then Eve is refused with ERROR 1 (no such room)

      Examples: Both ends
        | end   |
        | first |
        | last  |

  @join.create-open @promised
  Rule: A create is refused while the room is open

    Nobody is put into a room that they did not mean to join.

    Example: Noor makes a room with Mira's secret
      Given a room of Mira, Tomas and Ines
      When Noor asks to make the same room
      Then Noor is refused with ERROR 7 (room exists)
      And everyone is still in the room

    @own-network
    Example: An empty room is still open
      Given a room of Mira and Tomas
      And everyone has left
      When Noor asks to make the same room
      Then Noor is refused with ERROR 7 (room exists)

    Example: A token that is nobody's makes no difference
      Given a room of Mira, Tomas and Ines
      When Eve asks to make the same room with a made-up token
      Then Eve is refused with ERROR 7 (room exists)

  @join.repeat @needed
  Rule: A CONNECT that was admitted gets its JOINED again

    Nothing is acknowledged. The game sends each CONNECT several times, and the first JOINED may be lost.

    Example: Ines's CONNECT comes four times
      Given a room of Mira and Tomas
      And Ines has joined
      When Ines sends that CONNECT again 3 times
      Then Ines is admitted as the same member
      And the roster lists Mira, Tomas and Ines

    @own-network
    Example: The token of the last JOINED is good
      Given a room of Mira and Tomas
      When Mira sends that CONNECT again
      Then Mira is admitted as the maker
      When Mira asks to rejoin
      Then Mira is admitted as the maker

  @join.same-ip @promised
  Rule: Players behind one IP address are separate members

    Example: Two players in one house
      Given a room of Mira and Tomas
      And Ines is at Tomas's IP address
      When Ines joins
      And each player sends a message to each other player
      Then each message reaches its receivers and nobody else

  @join.capacity @promised
  Rule: A room holds up to eight players

    Example: The eighth player gets in
      Given a room of 7 players
      When Jun asks to join
      Then Jun is admitted
      And the roster lists all 8 players

    Example: The ninth player is turned away
      Given a room of 8 players
      When Noor asks to join
      Then Noor is refused with ERROR 2 (room full)
      And everyone is still in the room

    Example: A place that was left is free at once
      Given a room of 8 players
      And Jun has left
      When Jun asks to join
      Then Jun is admitted

    @own-network
    Example: A silent member keeps its place until it is dropped
      Given a room of 8 players
      And Jun has been silent for 12 s
      When Noor asks to join
      Then Noor is refused with ERROR 2 (room full)

  @join.full-again @promised
  Rule: An attempt refused for a full room can be sent again

    Only a session that was in the room is refused for its session, and this one never was. The game repeats its
    CONNECTs, so with any other answer it would give the player a wrong reason.

    Example: The room is still full
      Given a room of 8 players
      And Noor has asked to join
      When Noor sends that CONNECT again
      Then Noor is refused with ERROR 2 (room full)

    Example: A place has come free
      Given a room of 8 players
      And Noor has asked to join
      And Jun has left
      When Noor sends that CONNECT again
      Then Noor is admitted

  @join.session-used @promised
  Rule: A session that was in the room before is refused

    Messages are sealed for a session. If it could come back, so could its recorded messages.

    Example: The session of a member
      Given a room of Mira, Tomas and Ines
      When Eve asks to join with Tomas's session
      Then Eve is refused with ERROR 9 (session used)
      And everyone is still in the room

    Example: The session that a rejoin replaced
      Given a room of Mira, Tomas and Ines
      And Tomas has rejoined
      When Tomas asks to rejoin with the session before
      Then Tomas is refused with ERROR 9 (session used)

    Example: The session of a player who left
      Given a room of Mira, Tomas and Ines
      And Ines has left
      When Eve asks to join with Ines's session
      Then Eve is refused with ERROR 9 (session used)

    @own-network
    Example: The session that a rejoin brought
      Given a room of Mira and Tomas
      And Tomas has rejoined
      When Eve asks to join with Tomas's session
      Then Eve is refused with ERROR 9 (session used)

    @own-network
    Example: The session that made the room, after the room was empty
      Given a room of Mira and Tomas
      And everyone has left
      When Eve asks to join with Mira's session
      Then Eve is refused with ERROR 9 (session used)

  @join.session-memory @promised
  Rule: A room remembers its last 4096 sessions

    @flood @networks @heavy
    Example: The 4096th session from the end
      Given a room of Mira and Tomas
      And Tomas has left
      And 4095 more sessions have been used in the room
      When Eve asks to join with Tomas's session
      Then Eve is refused with ERROR 9 (session used)

  @join.session-forgotten @observed
  Rule: A room remembers no other session

    @flood @networks @heavy
    Example: The 4097th session from the end
      Given a room of Mira and Tomas
      And Tomas has left
      And 4096 more sessions have been used in the room
      When Eve asks to join with Tomas's session
      Then Eve is admitted

    @own-network
    Example: A session from another room
      Given a room of Mira
      When Dag asks to make a new room with Mira's session
      Then Dag is admitted

  @join.one-room @observed
  Rule: An address is one member of one room

    A game that restarts, or goes to another room without a LEAVE, leaves no ghost behind.

    Example: Tomas's game restarts on the same port
      Given a room of Mira and Tomas
      When Tomas's game restarts
      And Tomas joins
      Then the roster lists Mira and Tomas

    Example: Tomas makes a room of his own
      Given a room of Mira and Tomas
      When Tomas makes a new room
      Then the roster lists Mira

  @join.refusal-harmless @correction
  Rule: A refused player stays where they were

    @own-network
    Example: Noor tries a full room from her own
      Given a room of 8 players
      And another room of Eve and Noor
      When Noor asks to join
      Then Noor is refused with ERROR 2 (room full)
      And Noor's PING is answered

  @join.malformed @observed
  Rule: A CONNECT that makes no sense gets no answer

    Scenario Outline: No answer to a CONNECT with <flaw>
      Given a room of Mira and Tomas
      When Noor asks to join with <flaw>
      Then Noor gets no answer

      Examples: Flaws in the payload
        | flaw                  |
        | intent 0              |
        | intent 3              |
        | a name of 25 bytes    |
        | its last byte missing |

  @join.tolerant @observed
  Rule: What has no meaning in a CONNECT is ignored

    Example: Flags, header fields and trailing bytes
      Given a room of Mira and Tomas
      When Ines asks to join with all flags set, junk in the header's ids and bytes after the token
      Then Ines is admitted
