package dev.sqlguard.features.flow;

import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Destination;
import java.util.ArrayList;
import java.util.List;

/** What one step sends and where, filled in as its arguments are read. */
final class Route {
  Channel channel = Channel.NONE;
  boolean appends;

  /** It only looks something up, so nothing leaves unless its address or query carries data. */
  boolean looksUp;

  final List<Destination> destinations = new ArrayList<>();

  /** Text that leaves as it stands. */
  final List<Piece> payload = new ArrayList<>();

  /** Files and ids whose content leaves. */
  final List<Piece> sources = new ArrayList<>();

  /** Text that is a source only if an earlier step made something of that name. */
  final List<Piece> possibleSources = new ArrayList<>();

  /** Rows that come straight from the database. */
  final List<Cargo> rows = new ArrayList<>();

  void add(Destination destination) {
    destinations.add(destination);
    if (channel == Channel.NONE || channel == Channel.OTHER || channel == Channel.FILE) {
      channel = destination.channel();
    }
  }

  /** Adds an address. A URL can itself carry data, so it is payload as well. */
  void sendTo(Piece address, Channel way) {
    int query = address.isUrl() ? address.text().indexOf('?') : -1;
    add((query < 0 ? address : address.slice(0, query)).to(way));
    if (address.isUrl()) {
      payload.add(address.from(address.text().indexOf("://") + 3));
    }
  }
}
