@relay @own-network
Feature: What one network may ask for

  Addresses are cheap, so joins, rooms and challenges are counted for a whole network. To see how many joins a network
  has left, its players ask for rooms that do not exist until one is refused with ERROR 4. The count may be one more
  than stated, since a relay may hand out joins on a beat of its own.

  @network.joins @promised
  Rule: A network has 20 joins at once, and one more every 3 s

    @networks
    Example: The 20th join and the 21st
      Given a room of Mira
      And Noor is on another network
      When 20 players on Noor's network ask to join, and leave again
      Then each of them is admitted
      When Noor asks to join
      Then Noor is refused with ERROR 4 (network limit)

    Scenario Outline: <time> after <used> joins
      Given <used> players on Noor's network have asked to join a room that does not exist
      When <time> pass
      Then Noor's network has <left> joins left

      Examples: They come back one by one
        | used | time   | left |
        | 20   | 2.2 s  | 0    |
        | 20   | 3.2 s  | 1    |
        | 20   | 15.2 s | 5    |

      Examples: They never pile up
        | used | time  | left |
        | 1    | 9.2 s | 20   |

  @network.any-answer @promised
  Rule: An attempt costs one join whatever the answer

    So guessing at locators is as slow as joining.

    @networks
    Scenario Outline: Four attempts, each <answer>
      Given a room of <size> players
      And Noor is on another network
      When 4 players on Noor's network ask to <request>
      Then Noor's network has 16 joins left

      Examples: Admissions and refusals
        | answer                         | size | request                         |
        | admitted                       | 1    | join                            |
        | admitted to a new room         | 1    | make a new room                 |
        | told of no such room           | 1    | join a room that does not exist |
        | told that the room exists      | 1    | make the same room              |
        | told of a full room            | 8    | join                            |
        | admitted with an unknown token | 1    | join with a made-up token       |
        | told of a used session         | 1    | join with Mira's session        |

    Example: Eight rooms and four that are too many
      When 12 players on Noor's network ask to make a new room
      Then Noor's network has 8 joins left

    Example: One CONNECT with four locators is four attempts
      Given Eve has asked to join a room that does not exist
      When Eve sends that CONNECT for 3 other rooms
      Then Eve's network has 16 joins left

  @network.asked-again @promised
  Rule: The same attempt again is free while its answer is the same

    Its answer may have been lost, or the game may be waiting for a room. Players in one house who wait together must
    not use up each other's joins.

    @networks
    Scenario Outline: Repeats of an attempt that is <answer>
      Given a room of <size> players
      And Noor is on another network
      And Noor has asked to <request>
      When Noor sends that CONNECT again 3 times
      Then Noor's network has 19 joins left

      Examples: An admission and the refusals
        | answer                    | size | request                         |
        | admitted                  | 1    | join                            |
        | told of no such room      | 1    | join a room that does not exist |
        | told that the room exists | 1    | make the same room              |
        | told of a full room       | 8    | join                            |

    Example: The refusal is still given when no join is left
      Given Noor has asked to join a room that does not exist
      And 19 players on Noor's network have asked to join a room that does not exist
      When Noor sends that CONNECT again
      Then Noor is refused with ERROR 1 (no such room)

    Example: A game that waits for a room asks again after 10 s
      Given Noor has asked to join a room that does not exist
      When 10.5 s pass
      And Noor sends that CONNECT again
      And 20 players on Noor's network ask to join a room that does not exist
      Then each of them is refused with ERROR 1 (no such room)

  @network.extent @promised
  Rule: A network is an IPv4 /24 or an IPv6 /48

    The players of one network are spread over both halves of it. The next network differs in the last bit.

    @networks
    Scenario Outline: Dag is on <place> in <family>
      Given the players use <family>
      And Dag is on <place>
      When 20 players on Noor's network ask to join a room that does not exist
      Then Dag's network has <left> joins left

      Examples: IPv4
        | family | place                      | left |
        | IPv4   | Noor's network             | 0    |
        | IPv4   | the network next to Noor's | 20   |

      @simulated
      Examples: IPv6
        | family | place                      | left |
        | IPv6   | Noor's network             | 0    |
        | IPv6   | the network next to Noor's | 20   |

  @network.rooms @promised
  Rule: A network may have made 8 open rooms

    Example: The eighth room and the ninth
      When 8 players on Noor's network ask to make a new room
      Then each of them is admitted
      When Noor asks to make a new room
      Then Noor is refused with ERROR 4 (network limit)

    @networks
    Example: Its players still join the rooms of others
      Given Noor is on another network
      And 8 players on Noor's network have asked to make a new room
      When Mira makes a new room
      And Noor asks to join
      Then Noor is admitted

    Example: A room counts while it is open, though its maker has left
      Given a room of Mira and Tomas
      And Mira has left
      And 7 players on Noor's network have asked to make a new room
      When Noor asks to make a new room
      Then Noor is refused with ERROR 4 (network limit)

    @slow
    Example: A room that has closed no longer counts
      Given 8 players on Noor's network have asked to make a new room, and left again
      When 1 min 5 s pass
      And Noor asks to make a new room
      Then Noor is admitted as the maker

  @network.challenges @promised
  Rule: A network gets 20 challenges a second

    @flood
    Example: 18 CONNECTs a second
      When Noor and Dag send CONNECTs, 9 a second for 10 s
      Then all of them get through

    @flood
    Example: 60 CONNECTs a second from three addresses
      When Noor, Dag and Eve flood the relay with CONNECTs, 20 a second for 10 s
      Then they are held to 20 datagrams a second

    @flood
    Scenario Outline: 100 CONNECTs a second with <detail>
      Given a room of Mira
      When Eve floods the relay with CONNECTs with <detail>, 100 a second for 3 s
      Then they are held to 20 datagrams a second

      Examples: What is made up proves nothing
        | detail           |
        | a made-up cookie |
        | a made-up token  |

    @flood @networks
    Example: The next network is not held up
      Given Dag is on the network next to Eve's
      And Eve has been flooding the relay with CONNECTs, 200 a second for 2 s
      When Dag sends CONNECTs, 10 a second for 1 s
      Then all of them get through

    @flood @slow
    Example: 30 CONNECTs a second for a minute
      When Noor, Dag and Eve flood the relay with CONNECTs, 10 a second for 1 min
      Then they are held to 20 datagrams a second
