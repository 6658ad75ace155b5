@relay
Feature: Proving an address

  Anyone can put another's address on a UDP datagram. So the relay first sends that address a small CHALLENGE with a
  cookie, and believes only a CONNECT that brings the cookie back.

  @challenge.first @promised
  Rule: A newcomer is challenged, and nothing changes until it answers

    Example: A join is challenged
      Given a room of Mira, Tomas and Ines
      When Noor sends one CONNECT to join
      Then Noor is challenged
      And everyone is still in the room

    Example: A token that is nobody's spares no challenge
      Given a room of Mira, Tomas and Ines
      When Eve sends one CONNECT to join with a made-up token
      Then Eve is challenged

    Example: An unanswered create opens no room
      When Noor sends one CONNECT to make a new room
      Then Noor is challenged
      When Dag asks to join the same room
      Then Dag is refused with ERROR 1 (no such room)

    Example: The answer lets the player in
      Given a room of Mira and Tomas
      And Ines has sent one CONNECT to join
      When Ines answers the challenge
      Then Ines is admitted

    @own-network
    Example: CONNECTs from a forged address cost its network no join
      Given Eve has sent CONNECTs, 5 at once
      When 1 s passes
      Then Eve's network has 20 joins left

  @challenge.no-amplification @promised
  Rule: An address that has answered no challenge gets no more bytes than it sent

    Otherwise the relay could be used to flood a third party. Everything that reaches the address counts, rosters and
    forwarded messages too. A CONNECT with an empty name is the smallest.

    Scenario Outline: A stranger sends <what>
      Given a room of Mira, Tomas and Ines
      When Eve sends <what>
      And each player sends a message to everyone
      And 1 s passes
      Then Eve has been sent no more bytes than she sent

      Examples: CONNECTs
        | what                                                              |
        | one CONNECT to make a new room with an empty name                 |
        | one CONNECT to make the same room with an empty name              |
        | one CONNECT to join with an empty name                            |
        | one CONNECT to join with a made-up cookie                         |
        | one CONNECT to join with a wrong tag                              |
        | one CONNECT to join with Mira's client id, token and session      |
        | one CONNECT to join a room that does not exist with an empty name |

      Examples: Datagrams of another version, around the size of upstream's answer
        | what                                  |
        | a datagram of version 3 with 24 bytes |
        | a datagram of version 3 with 56 bytes |
        | a datagram of version 3 with 57 bytes |

      Examples: Small datagrams that might draw an ERROR
        | what                                    |
        | a header of type CONNECT and no payload |
        | a header of type DATA and no payload    |
        | a PING for a room that does not exist   |

      Examples: A member's types, from someone who knows the locator
        | what                    |
        | a PING in Tomas's name  |
        | a DATA in Tomas's name  |
        | a KICK in Tomas's name  |
        | a LEAVE in Tomas's name |

    Example: No periodic roster goes to an unproven address
      Given a room of Mira, Tomas and Ines
      When Eve sends one CONNECT to join
      And 6 s pass
      Then Eve has been sent no more bytes than she sent

  @challenge.cookie @promised
  Rule: Only the cookie that was sent to an address proves it

    Example: A made-up cookie
      Given a room of Mira, Tomas and Ines
      When Eve sends one CONNECT to join with a made-up cookie
      Then Eve is not admitted
      And everyone is still in the room

    @networks
    Scenario Outline: A cookie brought from <place>
      Given a room of Mira
      And Eve has sent one CONNECT to join
      When Eve moves to <place>
      And Eve answers the challenge
      Then Eve is not admitted

      Examples: Other addresses
        | place              |
        | another IP address |
        | another network    |

    Scenario Outline: A cookie of which only the <end> two bytes are right
      Given a room of Mira, Tomas and Ines
      And Eve has sent one CONNECT to join
      When Eve answers the challenge with only the <end> two bytes of the cookie
      Then Eve is not admitted

      Examples: Both ends
        | end   |
        | first |
        | last  |

  @challenge.cookie-port @observed
  Rule: A cookie is good for one port, and a bad one draws a new challenge

    Example: A cookie brought from another port
      Given a room of Mira, Tomas and Ines
      And Eve has sent one CONNECT to join
      When Eve moves to another port
      And Eve answers the challenge
      Then Eve is challenged

  @challenge.cookie-life @observed
  Rule: A cookie is good for at least one minute and at most two

    @slow
    Scenario Outline: A cookie after <time>
      Given Noor has sent one CONNECT to make a new room
      When <time> pass
      And Noor answers the challenge
      Then Noor is <result>

      Examples: Both sides of its life
        | time      | result     |
        | 55 s      | admitted   |
        | 2 min 2 s | challenged |
