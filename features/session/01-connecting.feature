@client
Feature: Asking the relay for a place

  From here on the game is judged, and the examples play its relay and all other members. A game gets into a room by an
  attempt: it sends CONNECTs until the relay answers with a JOINED or an ERROR. The game of these examples was started
  with a secret and told to join by itself, so it does not give up.

  @connect.request @promised
  Rule: A CONNECT names the room by its locator, and says who asks and for what

    Example: The game's CONNECT
      Given the game is asking for a place
      Then its CONNECT has the room's locator and that locator's tag
      And its client id, session and nonce are not 0

    @own-start
    Scenario Outline: A game that is told to <intent> the room asks for that
      Given the game is set to <intent> the room
      And the game is set to the name "Zoë"
      When the game is started
      Then it asks to <intent> the room as "Zoë", with no token

      Examples: Both intents
        | intent |
        | create |
        | join   |

  @connect.default-name @promised
  Rule: A player without a name is called "Player-" and four hex digits

    @own-start
    Example: The name is left empty
      Given the game is set to the name ""
      When the game is started
      Then its CONNECT has a name like "Player-3fa9"

  @connect.new-secret @promised
  Rule: A game that is given no secret makes each room with a new one

    @own-start
    Example: The game makes two rooms
      Given the game is set to create the room
      When the game is started twice without a secret
      Then it has asked for two different rooms

  @connect.repeats @needed
  Rule: A CONNECT that gets no answer is sent again

    Nothing is acknowledged, and any datagram can be lost.

    Example: The relay does not answer the game
      Given the game is asking for a place
      When the relay does not answer
      Then the game sends another CONNECT

  @connect.cookie @promised
  Rule: A game answers a challenge by sending its cookie back

    Example: The relay challenges the game twice
      Given the game is asking for a place
      Then a CHALLENGE draws a CONNECT with its cookie
      And another CHALLENGE draws a CONNECT with its cookie

  @connect.same-attempt @observed
  Rule: Every CONNECT of an attempt has the same session, nonce and sequence number

    That is how a relay knows a repeat, which costs the player's network no further join.

    Example: The game's CONNECTs before and after a challenge
      Given the game is asking for a place
      When the relay does not answer
      Then the game sends another CONNECT
      And a CHALLENGE draws a CONNECT with its cookie
      And all those CONNECTs have one session, nonce and sequence number

  @connect.schedule @observed
  Rule: CONNECTs go in bursts of four, with pauses that double from 1 s up to 15 s

    @own-start
    Example: The first three bursts
      When the game is started
      Then its CONNECTs come at 0, 250, 500, 750, 1750, 2000, 2250, 2500 and 4500 ms

  @connect.own-answers @promised
  Rule: A game takes only answers with its own nonce and its own locator's tag

    So someone who sends from the relay's address, but has not seen the CONNECT, can neither end the attempt nor put the
    player into another room.

    Scenario Outline: The game gets <answer> with <flaw>
      Given the game is asking for a place
      When the relay sends <answer> with <flaw>
      Then the game goes on with its attempt as if nothing had come

      Examples: Each answer, wrong in each way
        | answer      | flaw               |
        | a CHALLENGE | another nonce      |
        | a CHALLENGE | another room's tag |
        | a JOINED    | another nonce      |
        | a JOINED    | another room's tag |
        | an ERROR    | another nonce      |
        | an ERROR    | another room's tag |

  @connect.relay-only @observed
  Rule: A game listens only to the relay's address and port

    Example: A good JOINED comes from another port
      Given the game is asking for a place
      When the relay sends a JOINED from another port
      Then the game goes on with its attempt as if nothing had come

  @connect.bad-joined @observed
  Rule: A JOINED that gives no proper place is dropped

    Scenario Outline: The game gets a JOINED with <flaw>
      Given the game is asking for a place
      When the relay sends a JOINED with <flaw>
      Then the game goes on with its attempt as if nothing had come

      Examples: A room's id is never 0, and members are numbered from 1 to 8
        | flaw                         |
        | the room id 0                |
        | the member number 0          |
        | the member number 9          |
        | a number twice in its roster |

  @connect.joined @needed
  Rule: After a JOINED the game speaks as the member that it names

    Scenario Outline: The game is admitted as member <number>
      Given the game is asking for a place
      When the relay admits it as member <number>
      Then all that it sends in the next 3 s is from that member of that room

      Examples: The first and the last number
        | number |
        | 1      |
        | 8      |

  @connect.fresh-ids @promised
  Rule: Each attempt has a new session and nonce, and each start of the game a new client id

    A session seals messages, so it must never be used twice. The client id lets a relay keep a removed player out, and
    ties nothing to the player beyond one start.

    Example: The game asks for its place again
      Given the game is in a room
      When the game loses its place
      Then it asks with a new session and nonce, and the same client id

    @own-start
    Example: The game asks after a restart
      Given the game is in a room
      When the game is started again
      Then it asks with a new session and nonce, and a new client id

  @connect.off @promised
  Rule: Nothing reaches the network while co-op is off

    @own-start
    Example: The same settings, with co-op on and then off
      Given the game is asking for a place
      And the game is set to have co-op off
      When the game is started again
      Then nothing comes from it

  @connect.random @promised
  Rule: Without the system's random source, co-op stays off

    A stranger could guess the game's session, nonce and key.

    @own-start @hands
    Example: The same settings, with a random source and then without
      Given the game is asking for a place
      And the game is set to have no random source
      When the game is started again
      Then nothing comes from it
