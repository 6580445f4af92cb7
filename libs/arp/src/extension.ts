export const ARP_EXTENSION_URI = 'https://arp.run/ext/arp/v1';
