@relay
Feature: Rejoining

  A game that loses touch with the relay, changes its address or changes its name joins again. Its CONNECT has a new
  session, the same client id, and the token from its latest JOINED.

  @rejoin.same-member @promised
  Rule: A CONNECT with a member's token gets that member's number and mark back

    The roster then has the new session, and the room's traffic goes to the new address.

    Example: Tomas rejoins where he is, under a new name
      Given a room of Mira, Tomas and Ines
      When Tomas asks to rejoin with the name "Tom"
      Then Tomas is admitted as the same member
      And the roster lists Mira, Tomas and Ines
      And the roster shows Tomas as "Tom"

    Scenario Outline: Mira rejoins from <place>
      Given a room of Mira and Tomas
      When Mira moves to <place>
      And Mira asks to rejoin
      Then Mira is admitted as the same member
      And the roster marks Mira as the maker, and nobody else
      When each player sends a message to everyone
      Then each message reaches its receivers and nobody else

      Examples: Her router has forgotten her port
        | place        |
        | another port |

      @networks
      Examples: She has another address
        | place              |
        | another IP address |
        | another network    |

    @networks
    Example: The old address no longer speaks for the member
      Given a room of Mira and Tomas
      When Tomas moves to another network
      And Tomas rejoins
      Then Tomas's PING from the old address is not answered

    @own-network
    Example: A full room has a place for its own member
      Given a room of 8 players
      When Tomas asks to rejoin
      Then Tomas is admitted as the same member

  @rejoin.token @promised
  Rule: Without the member's token, a CONNECT gets neither its number nor its mark

    Scenario Outline: Eve has Mira's client id and <token>
      Given a room of Mira and Tomas
      When Eve asks to join with Mira's client id and <token>
      Then Eve does not get Mira's place

      Examples: Tokens that are not Mira's
        | token                               |
        | no token                            |
        | a made-up token                     |
        | Mira's token but for its first byte |
        | Mira's token but for its last byte  |

      @own-network
      Examples: Another member's
        | token         |
        | Tomas's token |

    @own-network
    Example: Mira's own address is no token
      Given a room of Mira and Tomas
      When Mira asks to rejoin with no token
      Then Mira is not admitted as the maker

    @own-network
    Example: A token ends with a LEAVE
      Given a room of Mira and Tomas
      And Mira has left
      When Mira asks to rejoin
      Then Mira is not admitted as the maker

  @rejoin.unknown-token @needed
  Rule: A token that the relay does not know makes its sender a newcomer

    After the relay restarts, every game comes with one.

    Example: Ines has a token from before
      Given a room of Mira and Tomas
      When Ines asks to join with a made-up token
      Then Ines is admitted

  @rejoin.no-challenge @promised
  Rule: A member that rejoins from its own address in its own session needs no challenge

    Example: Tomas asks again in the same session
      Given a room of Mira, Tomas and Ines
      When Tomas sends one CONNECT to rejoin with the same session
      Then Tomas is admitted as the same member

  @rejoin.challenge @promised
  Rule: A rejoin with a new session or from another address is challenged first

    So a recorded CONNECT, sent again from a forged address, moves nobody.

    Example: A new session from the same address
      Given a room of Mira, Tomas and Ines
      When Tomas sends one CONNECT to rejoin
      Then Tomas is challenged
      And everyone is still in the room

    Scenario Outline: The same session from <place>
      Given a room of Mira, Tomas and Ines
      And Eve is at <place>
      When Eve sends one CONNECT to join with Tomas's client id, token and session
      Then Eve is challenged
      And everyone is still in the room

      Examples: Another port
        | place              |
        | Tomas's IP address |

      @networks
      Examples: Another network
        | place           |
        | another network |

    @own-network
    Example: A dropped member's session from another address
      Given a room of Mira and Tomas
      And Tomas has been silent for 17 s
      When Eve sends one CONNECT to join with Tomas's client id, token and session
      Then Eve is challenged

  @rejoin.seen-token @promised
  Rule: Someone who saw a member's CONNECT cannot take its place

    A rejoin's CONNECT shows the client id and the token to anyone on the path, who can answer a challenge at an address
    of their own. Once the member's rejoin is complete, that token must be of no use from another network.

    @networks
    Example: Eve copies the maker's rejoin
      Given a room of Mira and Tomas
      And Eve is on another network
      And Mira has rejoined
      And Mira's PING is answered
      When Eve asks to join with the client id and token from Mira's CONNECT
      Then Eve does not get Mira's place

  @rejoin.lost-answer @promised
  Rule: A member whose JOINED was lost can rejoin with the token that it has

    A relay may give a new token at a rejoin, but cannot know that it arrived until the member speaks again.

    Scenario Outline: Mira tries again from <place>
      Given a room of Mira and Tomas
      And Mira has rejoined, but her JOINED was lost
      When Mira moves to <place>
      And Mira asks to rejoin
      Then Mira is admitted as the maker

      @own-network
      Examples: The same IP address
        | place        |
        | another port |

      @networks
      Examples: Another one
        | place           |
        | another network |

  @rejoin.lost-race @correction
  Rule: An owner whose token was used by another first gets back in

    Someone on the path may be quicker than the member's own rejoin. The token stays good from the IP address that it
    was given to.

    @networks
    Example: Eve is quicker than Mira
      Given a room of Mira and Tomas
      And Eve is on another network
      And Eve has joined with Mira's client id and token
      And Eve's PING is answered
      When Mira asks to rejoin
      Then Mira is admitted as the maker
      And Eve's PING is not answered

  @rejoin.create @observed
  Rule: A create with a member's token is a rejoin

    Example: Mira makes her room again
      Given a room of Mira, Tomas and Ines
      When Mira asks to make the same room with her token
      Then Mira is admitted as the same member
